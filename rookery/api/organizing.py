"""What an organizer keeps from night to night."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.web import shareable_url
from castles.access import castle_for_organizer
from castles.models import Discipline
from nights import reviews, running
from nights.turnouts import turnouts
from rookery.api.base import Endpoint
from rookery.api.me import LinkSerializer
from rookery.api.nights import TwoPlayersSerializer
from rookery.api.shapes import PersonSerializer, Shape


class KeptApartSerializer(Shape):
    id = serializers.IntegerField()
    first = PersonSerializer(source="one")
    second = PersonSerializer(source="other")


class DisciplineTurnoutSerializer(Shape):
    discipline = serializers.ChoiceField(Discipline.choices)
    people = serializers.IntegerField()
    newcomers = serializers.IntegerField(help_text="New to this discipline at the Castle.")
    games = serializers.IntegerField()


class TurnoutSerializer(Shape):
    day = serializers.DateField()
    people = serializers.IntegerField(help_text="In all disciplines, each person once.")
    newcomers = serializers.IntegerField()
    games = serializers.IntegerField()
    by_discipline = DisciplineTurnoutSerializer(many=True)


class HintSerializer(Shape):
    player = PersonSerializer()
    discipline = serializers.ChoiceField(Discipline.choices)
    kind = serializers.ChoiceField(reviews.HintKind.choices)
    opponents = PersonSerializer(many=True)
    wins = serializers.IntegerField(help_text="Against those opponents, in the last 90 days.")
    all_wins = serializers.IntegerField()


class KeptApart(Endpoint):
    @extend_schema(responses=KeptApartSerializer(many=True), summary="Who is never paired")
    def get(self, request: Request, slug: str) -> Response:
        pairs = castle_for_organizer(self.actor, slug).kept_apart.select_related("one", "other")
        return self.paged(KeptApartSerializer, pairs)

    @extend_schema(
        request=TwoPlayersSerializer, responses={201: KeptApartSerializer}, summary="Keep two apart"
    )
    def post(self, request: Request, slug: str) -> Response:
        castle = castle_for_organizer(self.actor, slug)
        pair = running.keep_apart(actor=self.actor, castle=castle, **self.sent(TwoPlayersSerializer))
        return self.reply(KeptApartSerializer, pair, 201)


class OneKeptApart(Endpoint):
    @extend_schema(responses={204: None}, summary="Let them be paired again")
    def delete(self, request: Request, slug: str, pair_id: int) -> Response:
        running.stop_keeping_apart(
            actor=self.actor, castle=castle_for_organizer(self.actor, slug), pair_id=pair_id
        )
        return Response(status=204)


class TvLink(Endpoint):
    keeps_answers = False

    @extend_schema(request=None, responses=LinkSerializer, summary="The TV's link, made if there is none")
    def put(self, request: Request, slug: str) -> Response:
        screen = running.make_screen(actor=self.actor, castle=castle_for_organizer(self.actor, slug))
        return self.reply(LinkSerializer, {"url": shareable_url(request, screen.get_absolute_url())})

    @extend_schema(responses={204: None}, summary="Revoke the TV's link")
    def delete(self, request: Request, slug: str) -> Response:
        running.revoke_screen(actor=self.actor, castle=castle_for_organizer(self.actor, slug))
        return Response(status=204)


class Turnouts(Endpoint):
    @extend_schema(responses=TurnoutSerializer(many=True), summary="Attendance on the last 52 club days")
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(TurnoutSerializer, turnouts(castle_for_organizer(self.actor, slug)))


class Hints(Endpoint):
    @extend_schema(responses=HintSerializer(many=True), summary="Who may be farming points")
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(
            HintSerializer, reviews.farming_hints(self.actor, castle_for_organizer(self.actor, slug))
        )
