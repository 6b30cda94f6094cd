"""Reading, adding, changing and deleting a tournament's sections."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from rookery.api.serializers import InputSerializer, OutputSerializer
from rookery.api.tournaments.base import TournamentEndpoint
from rookery.api.tournaments.fields import KnownSectionField, make_days_field, make_settings_field
from tournaments import sections
from tournaments.access import get_section, get_tournament
from tournaments.models import LONGEST_NAME, Section
from tournaments.systems import SYSTEMS
from tournaments.systems.settings import Scoring

_LEVEL_HELP = "A rating such as `1600`, a rank such as `5k`, or empty."


class SectionSerializer(OutputSerializer):
    id = serializers.IntegerField()
    tournament = serializers.IntegerField(source="tournament_id")
    name = serializers.CharField(help_text="It can be empty while the tournament has no other section.")
    system = serializers.ChoiceField(SYSTEMS, source="system_name")
    rounds = serializers.IntegerField()
    published_rounds = serializers.IntegerField()
    days = make_days_field()
    settings = make_settings_field()
    scoring = make_settings_field()
    tiebreaks = serializers.ListField(child=serializers.CharField())
    is_any_order = serializers.BooleanField()
    previous = serializers.IntegerField(source="previous_id", allow_null=True)
    lowest_level = serializers.CharField()
    highest_level = serializers.CharField()
    juniors_only = serializers.BooleanField()
    class_prizes = serializers.ListField(child=serializers.CharField())
    has_junior_prize = serializers.BooleanField()


def _make_level_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=20, allow_blank=True, help_text=_LEVEL_HELP, **options)


class SectionSettingsSerializer(InputSerializer):
    name = serializers.CharField(required=False, allow_blank=True, max_length=LONGEST_NAME)
    system = serializers.ChoiceField(SYSTEMS, source="system_name", required=False)
    rounds = serializers.IntegerField(required=False, help_text="A round robin's follow from its field.")
    days = make_days_field(required=False)
    settings = make_settings_field(required=False, help_text="Those of the system's settings that change.")
    scoring = make_settings_field(required=False, help_text="The points that change.")
    tiebreaks = serializers.ListField(
        child=serializers.CharField(max_length=20), required=False, help_text="Codes, in order."
    )
    is_any_order = serializers.BooleanField(
        required=False, help_text="For a round robin: every board is open from the start."
    )
    previous = KnownSectionField(
        required=False, allow_null=True, help_text="For a Keizer: the section whose final order it starts in."
    )
    lowest_level = _make_level_field(required=False)
    highest_level = _make_level_field(required=False)
    juniors_only = serializers.BooleanField(required=False)
    class_prizes = serializers.ListField(
        child=_make_level_field(), required=False, help_text="The highest level of each class with a prize."
    )
    has_junior_prize = serializers.BooleanField(required=False)


def describe_section(section: Section) -> dict[str, Any]:
    """Return what `SectionSerializer` reads. With its rounds prefetched, this takes no query."""
    rounds = list(section.rounds.all())
    return vars(section) | {
        "rounds": len(rounds),
        "published_rounds": sum(each.is_published for each in rounds),
        "days": [each.day for each in rounds],
        "settings": asdict(section.system.settings_class.from_json(section.settings)),
        "scoring": asdict(Scoring.from_json(section.scoring)),
    }


class Sections(TournamentEndpoint):
    @extend_schema(
        request=SectionSettingsSerializer, responses={201: SectionSerializer}, summary="Add a section"
    )
    def post(self, request: Request, tournament_id: int) -> Response:
        """What is left out is as in the tournament's first section, apart from its name and limits."""
        section = sections.add_section(
            actor=self.actor,
            tournament=get_tournament(self.actor, tournament_id),
            **self.read_input(SectionSettingsSerializer),
        )
        return self.reply(SectionSerializer, describe_section(section), 201)


class OneSection(TournamentEndpoint):
    @extend_schema(responses=SectionSerializer, summary="A section")
    def get(self, request: Request, section_id: int) -> Response:
        return self.reply(SectionSerializer, describe_section(get_section(self.actor, section_id)))

    @extend_schema(request=SectionSettingsSerializer, responses=SectionSerializer, summary="Change a section")
    def patch(self, request: Request, section_id: int) -> Response:
        """New scoring or tie-breaks apply to the rounds already played too."""
        section = get_section(self.actor, section_id)
        sections.change_section(
            actor=self.actor, section=section, **self.read_input(SectionSettingsSerializer)
        )
        return self.reply(SectionSerializer, describe_section(section))

    @extend_schema(responses={204: None}, summary="Delete a section that has not begun")
    def delete(self, request: Request, section_id: int) -> Response:
        sections.delete_section(actor=self.actor, section=get_section(self.actor, section_id))
        return Response(status=204)
