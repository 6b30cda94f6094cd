"""The systems that a section can use, with their settings and tie-breaks."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from rookery.api.base import Endpoint
from rookery.api.serializers import OutputSerializer
from rookery.api.tournaments.fields import SettingValueField
from tournaments.labels import SETTING_LABELS, SYSTEM_SUGGESTIONS
from tournaments.systems import SYSTEMS, get_system
from tournaments.systems.base import System
from tournaments.systems.settings import Scoring, Settings


class TiebreakSerializer(OutputSerializer):
    code = serializers.CharField()
    name = serializers.CharField()
    explanation = serializers.CharField()


class SystemSettingSerializer(OutputSerializer):
    name = serializers.CharField(help_text="Its key in a section's `settings` or `scoring`.")
    title = serializers.CharField()
    default_value = SettingValueField(allow_null=True)


class RoundCountsSerializer(OutputSerializer):
    fewest = serializers.IntegerField()
    suggested = serializers.IntegerField()
    most = serializers.IntegerField()


class TournamentSystemSerializer(OutputSerializer):
    name = serializers.ChoiceField(SYSTEMS)
    title = serializers.CharField()
    summary = serializers.CharField()
    suggestion = serializers.CharField(help_text="The fields and the time that it suits.")
    most_entrants = serializers.IntegerField()
    most_rounds = serializers.IntegerField()
    rounds = RoundCountsSerializer(allow_null=True, help_text="For `entrants`, with the default settings.")
    settings = SystemSettingSerializer(many=True)
    scoring = SystemSettingSerializer(many=True)
    tiebreaks = TiebreakSerializer(many=True)
    default_tiebreaks = serializers.ListField(child=serializers.CharField())


class FieldSizeSerializer(OutputSerializer):
    entrants = serializers.IntegerField(
        required=False, min_value=2, max_value=10_000, help_text="The size of the field to count rounds for."
    )


def describe_tiebreaks(system: System[Any], codes: Iterable[str]) -> list[dict[str, str]]:
    """Return what `TiebreakSerializer` reads."""
    return [
        {
            "code": code,
            "name": gettext(system.tiebreaks[code].name),
            "explanation": gettext(system.tiebreaks[code].explanation),
        }
        for code in codes
    ]


def _describe_settings(defaults: Settings) -> list[dict[str, Any]]:
    return [
        {"name": name, "title": SETTING_LABELS.get(name, name), "default_value": value}
        for name, value in asdict(defaults).items()
    ]


def _describe_system(name: str, entrants: int | None) -> dict[str, Any]:
    system = get_system(name)
    return {
        "name": name,
        "title": gettext(system.label),
        "summary": gettext(system.summary),
        "suggestion": SYSTEM_SUGGESTIONS.get(name, ""),
        "most_entrants": system.most_entrants,
        "most_rounds": system.most_rounds,
        "rounds": system.count_rounds(entrants, system.settings_class()) if entrants else None,
        "settings": _describe_settings(system.settings_class()),
        "scoring": _describe_settings(Scoring()),
        "tiebreaks": describe_tiebreaks(system, system.tiebreaks),
        "default_tiebreaks": system.default_tiebreaks,
    }


class Systems(Endpoint):
    @extend_schema(
        parameters=[FieldSizeSerializer],
        responses=TournamentSystemSerializer(many=True),
        summary="The ways to pair and rank a tournament",
    )
    def get(self, request: Request) -> Response:
        entrants = self.read_input(FieldSizeSerializer, request.query_params).get("entrants")
        return self.reply_with_page(
            TournamentSystemSerializer, [_describe_system(name, entrants) for name in SYSTEMS]
        )
