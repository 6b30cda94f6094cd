"""The API endpoint for events whose games can be gathered into a tournament."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_organizer
from castles.models import Discipline
from rookery.api.base import Endpoint
from rookery.api.serializers import InputSerializer, OutputSerializer
from transfers import past_events


class EventSerializer(OutputSerializer):
    name = serializers.CharField()
    discipline = serializers.ChoiceField(Discipline.choices)
    first_day = serializers.DateField()
    last_day = serializers.DateField()
    games = serializers.IntegerField()


class GatherSerializer(InputSerializer):
    name = serializers.CharField(max_length=200, trim_whitespace=False)
    discipline = serializers.ChoiceField(Discipline.choices, required=False)
    first_day = serializers.DateField(required=False, help_text="Needed if several events have the name.")


class GatheredSerializer(OutputSerializer):
    id = serializers.IntegerField(help_text="The new tournament's id.")
    name = serializers.CharField()


class Events(Endpoint):
    @extend_schema(responses=EventSerializer(many=True), summary="Events that are no tournament yet")
    def get(self, request: Request, slug: str) -> Response:
        events = past_events.list_events(get_castle_as_organizer(self.actor, slug))
        return self.reply_with_page(EventSerializer, events)

    @extend_schema(
        request=GatherSerializer,
        responses={201: GatheredSerializer},
        summary="Gather an event into a tournament",
    )
    def post(self, request: Request, slug: str) -> Response:
        castle = get_castle_as_organizer(self.actor, slug)
        tournament = past_events.gather_event(
            actor=self.actor, castle=castle, **self.read_input(GatherSerializer)
        )
        return self.reply(GatheredSerializer, tournament, 201)
