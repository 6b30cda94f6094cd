"""Base classes, fields and serializers that several modules of the API use."""

from datetime import date, datetime
from typing import Any

from django.http import Http404
from django.utils.translation import gettext
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.models import Player
from accounts.names import LONGEST_NAME
from castles.access import get_player
from castles.models import Discipline
from core.coded_errors import CodedError
from formats.dates import parse_time

LARGEST_ID = 2**63 - 1


# The base for replies and query strings. It ignores unknown fields.
class OutputSerializer(serializers.Serializer[Any]):
    pass


# The base for request bodies.
class InputSerializer(OutputSerializer):
    def to_internal_value(self, data: Any) -> Any:
        """Refuse unknown fields. DRF would ignore a misspelt one, and so store the wrong thing."""
        if isinstance(data, dict) and (unknown := [name for name in data if name not in self.fields]):
            raise serializers.ValidationError({name: [_("There is no such field.")] for name in unknown})
        return super().to_internal_value(data)


def make_name_field(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_NAME, **options)


def make_id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, **options)


@extend_schema_field(OpenApiTypes.INT)
class KnownPlayerField(serializers.Field[Player, Any, int, Any]):
    """Takes a player's id. A player whom the viewer may not know of is refused like a missing one."""

    def to_internal_value(self, data: Any) -> Player:
        player_id = make_id_field().run_validation(data)
        try:
            return get_player(self.context["viewer"], player_id)
        except Http404:
            raise serializers.ValidationError(_("There is no such player in your Castles.")) from None


@extend_schema_field({"type": "string", "example": "2026-03-31T19:30:00Z"})
class DateOrTimeField(serializers.Field[date | datetime, Any, str, Any]):
    def to_internal_value(self, data: Any) -> date | datetime:
        try:
            return parse_time(str(data))
        except CodedError as error:
            raise serializers.ValidationError(error.message.render(gettext)) from error


class PersonSerializer(OutputSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()


class RatingSerializer(OutputSerializer):
    games = serializers.IntegerField(help_text="Counted games.")
    number = serializers.IntegerField(
        allow_null=True, help_text="On the scale that players see: GoR in go. Null before the fifth game."
    )
    settled = serializers.BooleanField()
    text = serializers.CharField(help_text="As the pages show it: empty, `1489?` or `1489`.")
    rank = serializers.CharField(help_text="In go and shogi, likewise: empty, `5k?` or `5k`.")


class EffectSerializer(OutputSerializer):
    games = serializers.IntegerField(source="after.games", help_text="Counted games, with this one.")
    change = serializers.IntegerField(allow_null=True, help_text="Null up to the fifth game.")


class SearchSerializer(OutputSerializer):
    search = serializers.CharField(
        default="", allow_blank=True, help_text="Part of a name. Accents do not matter."
    )


class DisciplineSerializer(OutputSerializer):
    discipline = serializers.ChoiceField(
        Discipline.choices, required=False, help_text="The first that is played, if left out."
    )


class OddsSerializer(OutputSerializer):
    handicap = serializers.CharField(help_text="Empty, a number of stones, or a shogi handicap's name.")
    komi = serializers.FloatField(allow_null=True)
    board_size = serializers.IntegerField(allow_null=True)


class NameSerializer(InputSerializer):
    name = make_name_field()


class LinkSerializer(OutputSerializer):
    url = serializers.URLField()


def make_password_field() -> serializers.CharField:
    return serializers.CharField(max_length=1000, trim_whitespace=False)
