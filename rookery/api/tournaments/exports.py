"""API endpoints for a section's exports, and for players' federation ids."""

from django.http import Http404, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from rookery.api.base import Endpoint
from rookery.api.serializers import InputSerializer, OutputSerializer
from tournaments.access import get_section_as_arbiter
from tournaments.export_checks import list_export_problems
from tournaments.export_forms import make_details_form
from tournaments.exports import FORMATS, STANDINGS, find_federation_format, make_download
from tournaments.federation_files import EventDetails
from tournaments.federation_ids import get_id_holder, get_player_ids, set_federation_ids


class ExportProblemSerializer(OutputSerializer):
    code = serializers.CharField()
    message = serializers.CharField()
    player = serializers.IntegerField(source="player.pk", allow_null=True)
    entrant = serializers.IntegerField(source="entrant.pk", allow_null=True)
    board = serializers.IntegerField(source="board_id", allow_null=True)


class SectionExportsSerializer(OutputSerializer):
    formats = serializers.ListField(child=serializers.CharField())
    problems = ExportProblemSerializer(many=True, help_text="What the federation would refuse")


class FederationIdsSerializer(InputSerializer):
    fide = serializers.CharField(allow_blank=True, required=False)
    national = serializers.CharField(allow_blank=True, required=False)
    egd = serializers.CharField(allow_blank=True, required=False)
    fesa = serializers.CharField(allow_blank=True, required=False)


class SectionExports(Endpoint):
    @extend_schema(
        responses=SectionExportsSerializer, summary="The formats, and what a federation would refuse"
    )
    def get(self, request: Request, section_id: int) -> Response:
        section = get_section_as_arbiter(self.actor, section_id)
        own = find_federation_format(section)
        formats = [each.name for each in (STANDINGS, own) if each]
        problems = list_export_problems(section, own or STANDINGS)
        return self.reply(SectionExportsSerializer, {"formats": formats, "problems": problems})


class SectionExport(Endpoint):
    @extend_schema(
        operation_id="sections_exports_download",
        parameters=[
            OpenApiParameter("kind", str, "path", enum=list(FORMATS)),
            *(OpenApiParameter(name, str) for name in vars(EventDetails())),
        ],
        responses={(200, "text/plain"): OpenApiTypes.BINARY, (200, "text/csv"): OpenApiTypes.BINARY},
        summary="Download the standings, or the federation's file",
    )
    def get(self, request: Request, section_id: int, kind: str) -> HttpResponse:
        section = get_section_as_arbiter(self.actor, section_id)
        if kind not in FORMATS:
            raise Http404
        form = make_details_form(FORMATS[kind], request.query_params)
        if not form.is_valid():
            raise serializers.ValidationError(
                {name: list(map(str, causes)) for name, causes in form.errors.items()}
            )
        return make_download(section, FORMATS[kind], EventDetails(**form.cleaned_data))


class FederationIds(Endpoint):
    @extend_schema(responses=FederationIdsSerializer, summary="A player's federation ids")
    def get(self, request: Request, player_id: int) -> Response:
        return self.reply(FederationIdsSerializer, get_player_ids(get_id_holder(self.actor, player_id)))

    @extend_schema(
        request=FederationIdsSerializer,
        responses=FederationIdsSerializer,
        summary="Change them. An empty one is removed.",
    )
    def patch(self, request: Request, player_id: int) -> Response:
        player = get_id_holder(self.actor, player_id)
        set_federation_ids(actor=self.actor, player=player, numbers=self.read_input(FederationIdsSerializer))
        return self.reply(FederationIdsSerializer, get_player_ids(player))
