"""API endpoints for reading notices and marking them as seen."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.models import Notice
from castles.notices import get_notices, mark_notices_seen
from rookery.api.base import Endpoint
from rookery.api.serializers import (
    InputSerializer,
    OutputSerializer,
    PersonSerializer,
    make_id_field,
)


class NoticeSerializer(OutputSerializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Notice.Kind.choices)
    outcome = serializers.CharField(help_text="What was decided, such as `admitted` or `void`. Often empty.")
    text = serializers.CharField(help_text="As the pages word it.")
    game = serializers.IntegerField(source="game_id", allow_null=True, help_text="Null only with `all`.")
    castle = serializers.SlugField(source="castle.slug", allow_null=True)
    player = PersonSerializer(allow_null=True, help_text="Whom it is about, if that is one player.")
    discipline = serializers.CharField()
    at = serializers.DateTimeField()
    is_seen = serializers.BooleanField()


class NoticeFilterSerializer(OutputSerializer):
    all = serializers.BooleanField(default=False, help_text="Also those that are about no game.")


class SeenSerializer(InputSerializer):
    up_to = make_id_field(help_text="The highest id that was shown.")


class Notices(Endpoint):
    @extend_schema(
        parameters=[NoticeFilterSerializer],
        responses=NoticeSerializer(many=True),
        summary="What I have been told, newest first",
    )
    def get(self, request: Request) -> Response:
        notices = get_notices(self.actor)
        # Programs written for the first release expect every notice to have a game.
        if not self.read_input(NoticeFilterSerializer, request.query_params)["all"]:
            notices = notices.filter(game__isnull=False)
        return self.reply_with_page(NoticeSerializer, notices)

    @extend_schema(request=SeenSerializer, responses={204: None}, summary="Mark notices as seen")
    def post(self, request: Request) -> Response:
        mark_notices_seen(self.actor, **self.read_input(SeenSerializer))
        return Response(status=204)
