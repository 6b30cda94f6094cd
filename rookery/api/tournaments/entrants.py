"""A section's entrants: entering, changing an entry, missing a round and withdrawing."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from rookery.api.serializers import InputSerializer, KnownPlayerField, OutputSerializer, PersonSerializer
from rookery.api.tournaments.base import TournamentEndpoint
from rookery.api.tournaments.fields import ABSENCES
from tournaments import entries
from tournaments.access import get_entrant, get_round, get_section, may_run
from tournaments.models import Entrant, Pairing, Round, Section
from tournaments.systems.mcmahon import McMahon
from tournaments.systems.outcomes import Outcome


class SeedingSerializer(OutputSerializer):
    starting_number = serializers.IntegerField(help_text="0 until round 1 is paired.")
    rating = serializers.IntegerField(allow_null=True, help_text="The number given for this tournament.")
    seen_rating = serializers.IntegerField(
        allow_null=True, help_text="Their Rookery rating when they were seeded, if the Castle could see it."
    )
    correction = serializers.IntegerField(help_text="Added to their McMahon start.")


class MissedRoundSerializer(OutputSerializer):
    round = serializers.IntegerField()
    outcome = serializers.ChoiceField(ABSENCES)


class EntrantSerializer(OutputSerializer):
    id = serializers.IntegerField()
    section = serializers.IntegerField(source="section_id")
    player = PersonSerializer()
    first_round = serializers.IntegerField()
    last_round = serializers.IntegerField(allow_null=True, help_text="The round after which they withdrew.")
    rank = serializers.CharField(help_text="As stated. Outside a McMahon, it is empty except to arbiters.")
    absences = MissedRoundSerializer(many=True, help_text="In the rounds that are not yet published.")
    seeding = SeedingSerializer(allow_null=True, help_text="Null except to arbiters.")


class EntryDetailsSerializer(InputSerializer):
    rating = serializers.IntegerField(
        required=False, allow_null=True, help_text="Such as a federation's. Only arbiters give or see it."
    )
    rank = serializers.CharField(required=False, allow_blank=True, max_length=20, help_text="Such as `5k`.")
    correction = serializers.IntegerField(required=False, help_text="Added to a McMahon start by an arbiter.")


class NewEntrantSerializer(EntryDetailsSerializer):
    player = KnownPlayerField()


class AbsenceSerializer(InputSerializer):
    outcome = serializers.ChoiceField(
        ABSENCES, default=Outcome.REQUESTED_BYE.value, help_text="Only arbiters can choose another."
    )


class EntrantEndpoint(TournamentEndpoint):
    def describe(self, section: Section, entrants: Iterable[Entrant]) -> list[dict[str, Any]]:
        """Return what `EntrantSerializer` reads, without what the viewer may not see."""
        entrants, is_arbiter = list(entrants), may_run(self.actor, section.tournament)
        given = Pairing.objects.filter(first__in=entrants, outcome__in=ABSENCES)
        ahead = given.exclude(round__state=Round.State.PUBLISHED).order_by("round__number")
        absences = defaultdict(list)
        for entrant_id, number, outcome in ahead.values_list("first", "round__number", "outcome"):
            absences[entrant_id].append({"round": number, "outcome": outcome})
        return [
            vars(each)
            | {
                "player": each.player,
                "rank": each.rank if is_arbiter or isinstance(section.system, McMahon) else "",
                "absences": absences[each.pk],
                "seeding": each if is_arbiter else None,
            }
            for each in entrants
        ]

    def reply_with_entrant(self, entrant: Entrant, status: int = 200) -> Response:
        return self.reply(EntrantSerializer, self.describe(entrant.section, [entrant])[0], status)


class Entrants(EntrantEndpoint):
    @extend_schema(responses=EntrantSerializer(many=True), summary="A section's entrants, by name")
    def get(self, request: Request, section_id: int) -> Response:
        section = get_section(self.actor, section_id)
        by_name = section.entrants.select_related("player").order_by("player__search_name", "player")
        return self.reply_with_page(EntrantSerializer, by_name, partial(self.describe, section))

    @extend_schema(request=NewEntrantSerializer, responses={201: EntrantSerializer}, summary="Enter a player")
    def post(self, request: Request, section_id: int) -> Response:
        """They play from the next round on. One who has withdrawn comes back."""
        section = get_section(self.actor, section_id)
        details = self.read_input(NewEntrantSerializer)
        players = [details.pop("player")]
        [entrant] = entries.enter_players(actor=self.actor, section=section, players=players, **details)
        return self.reply_with_entrant(entrant, 201)


class OneEntrant(EntrantEndpoint):
    @extend_schema(responses=EntrantSerializer, summary="An entrant")
    def get(self, request: Request, entrant_id: int) -> Response:
        return self.reply_with_entrant(get_entrant(self.actor, entrant_id))

    @extend_schema(
        request=EntryDetailsSerializer,
        responses=EntrantSerializer,
        summary="Change what is stated about an entrant",
    )
    def patch(self, request: Request, entrant_id: int) -> Response:
        entrant = get_entrant(self.actor, entrant_id)
        entries.change_entry(actor=self.actor, entrant=entrant, **self.read_input(EntryDetailsSerializer))
        return self.reply_with_entrant(entrant)


class Withdraw(EntrantEndpoint):
    @extend_schema(request=None, responses={204: None}, summary="Withdraw an entrant")
    def post(self, request: Request, entrant_id: int) -> Response:
        """Their results stay. One who was never in a published round is deleted."""
        entries.withdraw_entrant(actor=self.actor, entrant=get_entrant(self.actor, entrant_id))
        return Response(status=204)


class Absence(EntrantEndpoint):
    @extend_schema(request=AbsenceSerializer, responses=EntrantSerializer, summary="Miss a round")
    def put(self, request: Request, entrant_id: int, number: int) -> Response:
        entrant = get_entrant(self.actor, entrant_id)
        return self._set_absence(entrant, number, Outcome(self.read_input(AbsenceSerializer)["outcome"]))

    @extend_schema(responses={200: EntrantSerializer}, summary="Play a round after all")
    def delete(self, request: Request, entrant_id: int, number: int) -> Response:
        return self._set_absence(get_entrant(self.actor, entrant_id), number, None)

    def _set_absence(self, entrant: Entrant, number: int, absence: Outcome | None) -> Response:
        round_ = get_round(self.actor, entrant.section_id, number)
        entries.set_absence(actor=self.actor, entrant=entrant, round_=round_, absence=absence)
        return self.reply_with_entrant(entrant)
