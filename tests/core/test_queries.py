"""The helpers for querysets."""

import pytest
from django.db import connection, transaction

from core.queries import filter_by_players
from ratings.models import Entry

pytestmark = pytest.mark.both_databases


def test_the_rows_of_some_players_are_found_once_from_either_side(club):
    games = [club.play(*pair) for pair in [(club.ana, club.ben), (club.cat, club.ana), (club.cat, club.dan)]]
    found = filter_by_players(Entry.objects.order_by("-pk"), [club.ana.pk, club.ben.pk])
    assert [each.game_id for each in found] == [games[1].pk, games[0].pk]


def test_the_rows_of_some_players_are_read_through_the_index_of_each_side(club):
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # It would rather read a table that is this small.
            cursor.execute("SET LOCAL enable_seqscan = off")
        plan = filter_by_players(Entry.objects.filter(discipline="chess"), range(500)).explain()
    assert ("entries_of_first" in plan, "entries_of_second" in plan) == (True, True), plan
