"""The tournaments that a player has played in."""

from functools import partial

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from rookery.api.players import PlayerEndpoint, extend_schema_with_discipline
from rookery.api.serializers import OutputSerializer, RatingSerializer
from tournaments.player_tournaments import get_played_entries, list_played_tournaments


class PlayedTournamentSerializer(OutputSerializer):
    tournament = serializers.IntegerField(source="entrant.section.tournament_id")
    section = serializers.IntegerField(source="entrant.section_id")
    entrant = serializers.IntegerField(source="entrant.pk")
    name = serializers.CharField(source="entrant.section", help_text="With the section's, if it has one.")
    day = serializers.DateField(allow_null=True, help_text="That of the last published round.")
    games = serializers.IntegerField()
    points = serializers.FloatField(allow_null=True, help_text="Null until round 1 is over.")
    place = serializers.IntegerField(allow_null=True)
    entrants = serializers.IntegerField()
    is_finished = serializers.BooleanField()
    rating_after = RatingSerializer(
        allow_null=True, help_text="After their last rated game in it, if there is one and you may see it."
    )


class PlayedTournaments(PlayerEndpoint):
    @extend_schema_with_discipline(
        responses=PlayedTournamentSerializer(many=True), summary="A player's tournaments, latest first"
    )
    def get(self, request: Request, player_id: int) -> Response:
        entries = get_played_entries(self.actor, *self.get_player_and_discipline(player_id))
        return self.reply_with_page(
            PlayedTournamentSerializer, entries, partial(list_played_tournaments, self.actor)
        )
