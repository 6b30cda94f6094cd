"""What has to be true after every step."""

import re
from collections import Counter

from accounts.models import Player, pick_stricter_privacy
from castles.models import Membership
from games.verification import verify_pool
from nights.access import get_open_nights
from nights.models import Board
from people.player_references import KEEP, REFERENCES
from ratings.models import PendingChange
from ratings.visibility import get_visible_players
from tests.tournaments.invariants import check_tournaments


def ratings_equal_a_replay(world):
    assert not PendingChange.objects.exists()
    assert [verify_pool("chess"), verify_pool("go")] == [None, None]


def nothing_points_at_a_player_who_is_gone(world):
    gone = dict(Player.objects.exclude(gone="").values_list("pk", "gone"))
    for reference in REFERENCES if gone else ():
        pointed_at = reference.model._base_manager.filter(**{f"{reference.field}__in": gone})
        for player in pointed_at.values_list(reference.field, flat=True):
            action = reference.on_merge if gone[player] == "merged" else reference.on_erasure
            assert action is KEEP, f"{reference.label} points at {gone[player]} player {player}"
    assert not Membership.objects.filter(player__in=gone).exclude(status="left").exists()


def nobody_has_two_boards(world):
    in_play = Board.objects.filter(night__in=get_open_nights(), game__is_called_off=False, game__record=None)
    seats = Counter(player for pair in in_play.values_list("game__first", "game__second") for player in pair)
    assert [player for player, boards in seats.items() if boards > 1] == []


def an_open_castle_has_an_organizer(world):
    assert world.castle.is_closed or any(each.has_login for each in world.organizers())


def no_rating_is_more_visible_than_its_owner_chose(world):
    chosen, players = world.chosen_privacy, Player.objects.in_bulk()
    merged = {each.pk for each in players.values() if each.merged_into_id}
    for duplicate in merged - world.merged:
        kept = players[duplicate].merged_into_id
        chosen[kept] = pick_stricter_privacy(chosen.get(kept, "castles"), chosen.get(duplicate, "castles"))
    world.merged = merged
    places = set(Membership.objects.admitted().values_list("player", "castle"))
    for viewer in None, *world.people():
        castles = {castle for player, castle in places if viewer and player == viewer.pk}
        for player in get_visible_players(viewer).exclude(gone="merged"):
            choice = chosen.get(player.pk, "castles")
            is_alongside = any((player.pk, castle) in places for castle in castles)
            is_allowed = choice == "public" or (choice == "castles" and is_alongside)
            assert is_allowed or (viewer and viewer.acts_for(player)), f"{viewer} sees {player} ({choice})"


def exports_work(world, kinds=("csv", "pgn")):
    for organizer in world.organizers()[:1]:
        for kind in kinds:
            assert world.client_of(organizer).get(f"/c/rooks/games.{kind}").status_code == 200


def an_erased_name_is_nowhere(world, rows):
    now = dict(Player.objects.values_list("pk", "name"))
    erased = (name for pk, name in world.names.items() if now.get(pk) == "Former player")
    # A namesake keeps the name in use.
    world.erased_names = {*world.erased_names, *erased} - {*now.values()}
    world.names = now
    for name in world.erased_names:
        found = [table for table in rows if re.search(re.escape(name), "".join(rows[table]), re.IGNORECASE)]
        assert found == [], name


def check_all(world, rows):
    ratings_equal_a_replay(world)
    nothing_points_at_a_player_who_is_gone(world)
    nobody_has_two_boards(world)
    check_tournaments()
    an_open_castle_has_an_organizer(world)
    no_rating_is_more_visible_than_its_owner_chose(world)
    exports_work(world)
    an_erased_name_is_nowhere(world, rows)
