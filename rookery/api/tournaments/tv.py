"""Serializers for what the TV shows of a tournament. Scores are text, as they stand on the screen."""

from rest_framework import serializers

from rookery.api.serializers import OutputSerializer
from rookery.api.tournaments.fields import OUTCOMES


class TvPairingSerializer(OutputSerializer):
    name = serializers.CharField(source="entrant")
    board = serializers.IntegerField(source="board.number", help_text="0 for a bye or an absence.")
    side = serializers.CharField(source="side.name", allow_null=True, help_text="Such as `White`.")
    opponent = serializers.CharField(allow_null=True)
    handicap = serializers.CharField(source="board.handicap", help_text="In words. Empty for an even game.")
    text = serializers.CharField(source="board.label", help_text="The board's outcome, in words.")


class TvResultSerializer(OutputSerializer):
    board = serializers.IntegerField(source="number")
    first = serializers.CharField()
    second = serializers.CharField()
    outcome = serializers.ChoiceField(OUTCOMES, source="outcome.value")
    text = serializers.CharField(source="label", help_text="The outcome, in words.")


class TvColumnSerializer(OutputSerializer):
    code = serializers.CharField()
    name = serializers.CharField()


class TvStandingSerializer(OutputSerializer):
    name = serializers.CharField(source="entrant")
    place = serializers.IntegerField(allow_null=True)
    scores = serializers.ListField(child=serializers.CharField(), help_text="One for each of `columns`.")


class TvPrizeSerializer(OutputSerializer):
    title = serializers.CharField()
    winners = serializers.ListField(child=serializers.CharField())


class TvSectionSerializer(OutputSerializer):
    """A list is empty while it is not to be shown."""

    name = serializers.CharField(source="section")
    round = serializers.IntegerField(source="round.number", allow_null=True)
    progress = serializers.CharField(help_text="Such as `After round 3 of 7`.")
    entrants = serializers.ListField(child=serializers.CharField(), help_text="Before the start, by name.")
    pairings = TvPairingSerializer(many=True, help_text="By name, while a board has no result.")
    results = TvResultSerializer(many=True, help_text="By board, once one has a result.")
    columns = TvColumnSerializer(many=True, source="standings.columns")
    standings = TvStandingSerializer(many=True, source="standings.rows")
    prizes = TvPrizeSerializer(many=True, help_text="At the end.")
