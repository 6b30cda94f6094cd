"""The fields and choices that several modules of the tournament API use."""

from decimal import Decimal
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from rookery.api.serializers import OutputSerializer, make_id_field
from tournaments import entries, results
from tournaments.access import get_entrant, get_section
from tournaments.models import Entrant, Section
from tournaments.standings_cache import Table
from tournaments.systems.colours import Colour
from tournaments.systems.explanations import Float
from tournaments.systems.outcomes import Outcome, Result

# The settings name each of these for the schema, in ENUM_NAME_OVERRIDES.
OUTCOMES = [each.value for each in Outcome]
OUTCOMES_OF_A_PAIR = [each.value for each in results.OUTCOMES_OF_A_PAIR]
BYES = [each.value for each in results.BYES]
ABSENCES = [each.value for each in entries.ABSENCES]
CARD_RESULTS = [each.value for each in Result]
COLOURS = [each.value for each in Colour]
FLOATS = [each.value for each in Float]


@extend_schema_field(OpenApiTypes.INT)
class KnownEntrantField(serializers.Field[Entrant, Any, int, Any]):
    """Takes an entrant's id. One whom the viewer may not know of is refused like a missing one."""

    def to_internal_value(self, data: Any) -> Entrant:
        try:
            return get_entrant(self.context["viewer"], make_id_field().run_validation(data))
        except Http404:
            raise serializers.ValidationError(_("There is no such entrant in your Castles.")) from None


@extend_schema_field(OpenApiTypes.INT)
class KnownSectionField(serializers.Field[Section, Any, int, Any]):
    """Takes a section's id. One that the viewer may not know of is refused like a missing one."""

    def to_internal_value(self, data: Any) -> Section:
        try:
            return get_section(self.context["viewer"], make_id_field().run_validation(data))
        except Http404:
            raise serializers.ValidationError(_("There is no such section in your Castles.")) from None


@extend_schema_field({"oneOf": [{"type": "number"}, {"type": "boolean"}]})
class SettingValueField(serializers.Field[Any, Any, Any, Any]):
    """The value of one setting. The system checks that it suits that setting."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, int | float) or data != round(data, 2):
            raise serializers.ValidationError(_("Give true, false, or a number with up to two decimals."))
        return data

    def to_representation(self, value: Any) -> Any:
        return float(value) if isinstance(value, Decimal) else value


def make_settings_field(**options: Any) -> serializers.DictField:
    return serializers.DictField(child=SettingValueField(allow_null=True), **options)


def make_days_field(**options: Any) -> serializers.ListField:
    day = serializers.DateField(allow_null=True)
    return serializers.ListField(child=day, help_text="The date of each round, from round 1 on.", **options)


class NamedEntrantSerializer(OutputSerializer):
    id = serializers.IntegerField()
    player = serializers.IntegerField()
    name = serializers.CharField()


# What `NamedEntrantSerializer` reads, by the entrant's id.
Names = dict[int, dict[str, Any]]


def name_entrants(table: Table) -> Names:
    """Return the names of a table's entrants, with no query."""
    return {
        each.id: {"id": each.id, "player": table.player_ids.get(each.id), "name": each.name}
        for each in table.snapshot.entrants
    }


def fetch_names(section: Section) -> Names:
    """Return the names of a section's entrants, without working out its standings."""
    return {
        each.pk: {"id": each.pk, "player": each.player_id, "name": str(each)}
        for each in section.entrants.select_related("player")
    }
