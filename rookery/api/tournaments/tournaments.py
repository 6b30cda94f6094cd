"""Listing, making, copying, changing and deleting a Castle's tournaments, and naming their arbiters."""

from collections.abc import Iterable
from typing import Any

from django.db.models import prefetch_related_objects
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_family
from castles.models import Discipline
from games.details import Speed
from rookery.api.serializers import (
    DisciplineSerializer,
    InputSerializer,
    KnownPlayerField,
    OutputSerializer,
    PersonSerializer,
)
from rookery.api.tournaments.base import TournamentEndpoint
from rookery.api.tournaments.fields import make_days_field
from rookery.api.tournaments.sections import SectionSerializer, SectionSettingsSerializer, describe_section
from tournaments import tournament_settings
from tournaments.access import get_tournament, may_run
from tournaments.models import LONGEST_NAME, MOST_SECTIONS, Tournament


class TournamentSerializer(OutputSerializer):
    id = serializers.IntegerField()
    castle = serializers.SlugField()
    discipline = serializers.ChoiceField(Discipline.choices)
    name = serializers.CharField()
    speed = serializers.ChoiceField(Speed.choices, allow_blank=True)
    board_size = serializers.IntegerField(allow_null=True)
    takes_entries = serializers.BooleanField(help_text="Whether members may enter themselves.")
    created_at = serializers.DateTimeField()
    arbiters = PersonSerializer(many=True)
    may_run = serializers.BooleanField(help_text="Whether you are an organizer, or one of its arbiters.")
    sections = SectionSerializer(many=True)


class TournamentSettingsSerializer(InputSerializer):
    name = serializers.CharField(required=False, max_length=LONGEST_NAME)
    speed = serializers.ChoiceField(Speed.choices, required=False, allow_blank=True)
    board_size = serializers.IntegerField(required=False, allow_null=True)
    takes_entries = serializers.BooleanField(required=False)
    arbiters = serializers.ListField(
        child=KnownPlayerField(), required=False, help_text="All of them: members who have a login."
    )


class NewTournamentSerializer(TournamentSettingsSerializer, DisciplineSerializer):
    name = serializers.CharField(max_length=LONGEST_NAME)
    sections = serializers.ListField(
        child=SectionSettingsSerializer(),
        required=False,
        max_length=MOST_SECTIONS,
        help_text="One Swiss, if left out.",
    )


class TournamentCopySerializer(InputSerializer):
    name = serializers.CharField(max_length=LONGEST_NAME)
    days = make_days_field(required=False)


class TournamentsEndpoint(TournamentEndpoint):
    def describe(self, tournaments: Iterable[Tournament]) -> list[dict[str, Any]]:
        """Return what `TournamentSerializer` reads, with the same queries for any number of them."""
        tournaments = list(tournaments)
        prefetch_related_objects(tournaments, "sections__rounds", "panel__arbiters__player")
        return [
            vars(each)
            | {
                "castle": each.castle.slug,
                "arbiters": [arbiter.player for arbiter in each.panel.arbiters.all()],
                "may_run": may_run(self.actor, each),
                "sections": [describe_section(section) for section in each.sections.all()],
            }
            for each in tournaments
        ]

    def reply_with_tournament(self, tournament: Tournament, status: int = 200) -> Response:
        return self.reply(TournamentSerializer, self.describe([tournament])[0], status)


class Tournaments(TournamentsEndpoint):
    @extend_schema(responses=TournamentSerializer(many=True), summary="A Castle's tournaments, newest first")
    def get(self, request: Request, slug: str) -> Response:
        castle = get_castle_as_family(self.actor, slug)
        return self.reply_with_page(TournamentSerializer, castle.tournaments.all(), self.describe)

    @extend_schema(
        request=NewTournamentSerializer, responses={201: TournamentSerializer}, summary="Make a tournament"
    )
    def post(self, request: Request, slug: str) -> Response:
        tournament = tournament_settings.create_tournament(
            actor=self.actor,
            castle=get_castle_as_family(self.actor, slug),
            **self.read_input(NewTournamentSerializer),
        )
        return self.reply_with_tournament(tournament, 201)


class OneTournament(TournamentsEndpoint):
    @extend_schema(responses=TournamentSerializer, summary="A tournament")
    def get(self, request: Request, tournament_id: int) -> Response:
        return self.reply_with_tournament(get_tournament(self.actor, tournament_id))

    @extend_schema(
        request=TournamentSettingsSerializer,
        responses=TournamentSerializer,
        summary="Change a tournament, or name its arbiters",
    )
    def patch(self, request: Request, tournament_id: int) -> Response:
        tournament = get_tournament(self.actor, tournament_id)
        tournament_settings.change_tournament(
            actor=self.actor, tournament=tournament, **self.read_input(TournamentSettingsSerializer)
        )
        return self.reply_with_tournament(tournament)

    @extend_schema(responses={204: None}, summary="Delete a tournament")
    def delete(self, request: Request, tournament_id: int) -> Response:
        """Its reported games stay, and stay rated."""
        tournament = get_tournament(self.actor, tournament_id)
        tournament_settings.delete_tournament(actor=self.actor, tournament=tournament)
        return Response(status=204)


class Copy(TournamentsEndpoint):
    @extend_schema(
        request=TournamentCopySerializer,
        responses={201: TournamentSerializer},
        summary="Make a tournament like this one, with no entrants",
    )
    def post(self, request: Request, tournament_id: int) -> Response:
        copy = tournament_settings.copy_tournament(
            actor=self.actor,
            original=get_tournament(self.actor, tournament_id),
            **self.read_input(TournamentCopySerializer),
        )
        return self.reply_with_tournament(copy, 201)
