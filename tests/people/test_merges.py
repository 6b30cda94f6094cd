"""Two players become one, by a merge or by a claim."""

from contextlib import suppress
from functools import partial

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management import CommandError

from accounts.guests import create_guest
from accounts.models import Player
from castles.access_links import issue_link
from castles.membership import admit_member
from games.models import Game
from games.reports import report_result
from games.terms import Changes
from nights.keep_apart import keep_apart
from nights.pairing import pair_by_hand
from nights.room import Room
from people.duplicate_games import find_duplicates_before_merge
from people.merges import answer_merge, propose_merge, undo_merge
from people.player_references import REFERENCES, list_player_columns
from ratings.starting_levels import choose_level
from tests.club import ago, browser, command, counted
from tests.forms import form_at, form_in
from tests.threads import at_once

pytestmark = pytest.mark.both_databases


def member(club, name, **fields):
    return club.admit(Player.objects.create(name=name, **fields))


def merge(club, kept, duplicate):
    return propose_merge(actor=club.olga, castle=club.castle, kept=kept, duplicate=duplicate)


def undo(club, merged):
    undo_merge(actor=club.olga, castle=club.castle, merge_id=merged.pk)


def claim(club, client, player):
    return form_at(client, issue_link(actor=club.olga, player=player, kind="claim")[1], "Yes").send(
        follow=True
    )


def test_every_column_that_refers_to_a_player_is_handled():
    assert sorted(each.label for each in REFERENCES) == sorted(list_player_columns())


def test_a_column_with_a_players_id_and_no_foreign_key_is_one_that_a_worker_rewrites():
    bare = {
        model._meta.label
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if not field.is_relation and field.name in ("player_id", "first_id", "second_id")
    }
    assert bare == {"ratings.Entry", "ratings.PendingChange", "comparisons.FederationNumber"}


def test_a_claim_while_paired_keeps_the_board_and_the_check_in(evening, club):
    night, phone = club.night(club.ana), browser()
    phone.post(club.castle.invitations.get().get_absolute_url(), {"name": "Newt"})
    newt = Player.objects.get(name="Newt")
    admit_member(actor=club.olga, membership=club.membership(newt))
    pair_by_hand(actor=club.olga, night=night, first=newt, second=club.ana)

    claim(club, phone, club.kid)

    assert Room(night).people[club.kid.pk].state == "playing"
    form_at(phone, night.get_absolute_url(), "I won").send("I won")
    club.agree(club.ana, Game.objects.get())
    assert "Kid,Ana,1-0" in browser(club.olga).get("/c/rooks/games.csv").text
    assert "Newt" not in browser(club.olga).get("/c/rooks/log/").text


def test_two_who_are_both_at_a_board_are_left_with_one(evening, club):
    twin = member(club, "Twin")
    night = club.night(club.ana, club.ben, club.kid, twin)
    pair_by_hand(actor=club.olga, night=night, first=club.kid, second=club.ana)
    pair_by_hand(actor=club.olga, night=night, first=twin, second=club.ben)
    merge(club, club.kid, twin)
    assert [board.game.players for board in Room(night).in_play] == [(club.kid, club.ben)]
    assert [each.player for each in Room(night).waiting] == [club.ana]


def test_someone_who_has_played_claims_their_history_and_a_double_is_asked_about(club):
    club.season(club.kid, 3)
    club.play(club.ana, club.ben)
    double = club.enter(club.kid, club.ben)

    claim(club, browser(club.ana), club.kid)

    assert counted(club.kid) == 5
    club.agree(club.ben, Game.objects.exclude(pk=double.pk).get(open_since__isnull=False))
    assert counted(club.kid) == 4
    command("verify_ratings")


def test_a_claim_brings_no_level_under_rated_games_without_an_organizer(club):
    club.season(club.kid, 3)
    choose_level(actor=club.ana, player=club.ana, discipline="chess", level="strong")
    claim(club, browser(club.ana), club.kid)
    assert (club.kid.levels.count(), club.kid.level_requests.count()) == (0, 1)
    command("verify_ratings")


def test_a_voided_game_blocks_no_merge_and_comes_back_with_its_undo(club):
    twin = member(club, "Twin")
    game = club.enter(club.kid, twin)
    club.correct(game, result="void")
    done = merge(club, club.kid, twin)
    assert not Game.objects.exists()
    undo(club, done)
    assert (Game.objects.get().status, Game.objects.get().record.count()) == ("void", 2)


def test_an_undo_gives_back_what_the_merge_moved_or_dropped(evening, club):
    twin = member(club, "Twin")
    club.night(club.kid, twin)
    for one, other in (twin, club.ana), (twin, club.kid), (twin, club.ben), (club.kid, club.ben):
        keep_apart(actor=club.olga, castle=club.castle, first=one, second=other)
    choose_level(actor=club.olga, player=twin, discipline="chess", level="strong")

    def rows():
        return {each.label: [each.get_rows(p).count() for p in (club.kid, twin)] for each in REFERENCES}

    before = rows()
    done = merge(club, club.kid, twin)
    assert {label for label, counts in rows().items() if counts[1]} == {
        "ratings.Rating.player",
        "transfers.Merge.duplicate",
    }
    undo(club, done)
    changed = {label for label, counts in rows().items() if counts != before[label]}
    assert changed == {"castles.AuditEntry.player", "games.ImportedName.player", "ratings.Rating.player"}
    command("verify_ratings")


def test_rows_imported_while_merged_go_back_with_the_undo(club, write):
    twin = member(club, "Twin")
    done = merge(club, club.kid, twin)
    sheet = (
        "date,first,second,result\n2026-03-03,Twin,Pat,1-0\n2026-03-04,Pat,Twin,1-0\n2026-03-05,Kid,Pat,1-0\n"
    )
    command("import_results", write(sheet), "--castle", "rooks")
    assert counted(club.kid) == 3
    undo(club, done)
    assert [counted(club.kid), counted(twin)] == [1, 2]


@pytest.mark.parametrize(("is_same", "games"), [(True, 1), (False, 2)])
def test_a_game_under_both_names_is_asked_about_before_the_merge(club, is_same, games):
    twin = member(club, "Twin")
    for player in club.kid, twin:
        club.enter(player, club.ana, at=ago(days=3))
    question = form_at(browser(club.olga), "/c/rooks/merge/", "Merge").send(first=club.kid.pk, second=twin.pk)
    assert not club.castle.merges.exists()

    form_in(question, "Merge").send(**{} if is_same else {"same": None})

    assert counted(club.ana) == games
    undo(club, club.castle.merges.get())
    assert [counted(each) for each in (club.ana, club.kid, twin)] == [2, 1, 1]


def test_merges_in_a_chain_are_undone_last_first(club):
    one, other = member(club, "One"), member(club, "Other")
    club.enter(one, club.ana)
    merges = [merge(club, other, one), merge(club, club.kid, other)]
    with pytest.raises(ValidationError, match="Other has been merged again"):
        undo(club, merges[0])
    for each in reversed(merges):
        undo(club, each)
    assert [counted(each) for each in (one, other, club.kid)] == [1, 0, 0]


def test_nobody_reports_for_both_sides_through_a_merge(club):
    twin, nobody = member(club, "Twin"), member(club, "Nobody")
    game = club.add(nobody, twin, by=club.ana)
    answer_merge(actor=club.ana, merge_id=merge(club, club.ana, twin).pk, agree=True)
    report_result(actor=club.ana, game=game, changes=Changes("0-1"))
    assert (game.status, [claim.player for claim in game.claims]) == ("waiting", [club.ana])


@pytest.mark.parametrize("way", ["merge", "claim"])
def test_the_stricter_privacy_holds(club, way):
    Player.objects.filter(pk=club.ana.pk).update(privacy="public")
    ward = member(club, "Ward", guardian=club.cat, privacy="only_me")
    if way == "claim":
        browser(club.ana).post(issue_link(actor=club.cat, player=ward, kind="claim")[1])
    else:
        proposed = merge(club, club.ana, ward)
        for person_asked in club.ana, club.cat:
            answer_merge(actor=person_asked, merge_id=proposed.pk, agree=True)
    assert Player.objects.get(user=club.ana.user).privacy == "only_me"
    assert not club.cat.wards.exists()


def test_a_game_added_during_a_merge_is_moved_or_refused(club):
    def add(twin):
        with suppress(ValidationError, PermissionDenied):
            club.enter(twin, club.ana)

    for number in range(12):
        kept, twin = member(club, f"Kept {number}"), member(club, f"Twin {number}")
        at_once(partial(add, Player.objects.get(pk=twin.pk)), partial(merge, club, kept, twin))
        assert not Game.objects.of(twin).exists()
    command("verify_ratings")


def test_verifying_notices_a_game_of_a_merged_player(club):
    twin = member(club, "Twin")
    game = club.enter(twin, club.ana, friendly=True)
    club.enter(club.ben, club.ana)
    merge(club, club.kid, twin)
    Game.objects.filter(pk=game.pk).update(first=twin)
    with pytest.raises(CommandError, match="has been merged into another"):
        command("verify_ratings")


def test_namesakes_are_told_apart_for_as_long_as_there_are_two(club):
    other = club.admit(create_guest("ana").player)
    club.admit(create_guest("Ben").player, club.elsewhere)
    for path in (
        "/c/rooks/ratings/",
        "/c/rooks/manage/members/",
        "/add/",
        "/c/rooks/slips/",
        "/c/rooks/add/others/",
    ):
        text = browser(club.olga).get(path).text
        assert (f"Ana #{club.ana.pk}" in text, f"ana #{other.pk}" in text, "Ben #" in text) == (
            True,
            True,
            False,
        )
    browser(other).post("/settings/", {"name": "Ana B", "privacy": "castles"})
    assert "Ana #" not in browser(club.olga).get("/c/rooks/ratings/").text


def test_a_twin_that_still_waits_is_the_one_to_void(club):
    twin = member(club, "Twin")
    club.enter(twin, club.ana)
    waiting = club.add(club.ana, club.kid, "0-1")
    club.add(club.ana, club.kid, "1/2-1/2")
    assert find_duplicates_before_merge(club.kid, twin) == [waiting]


def test_a_claim_does_not_turn_on_handicaps_from_the_rating(club):
    Player.objects.filter(pk=club.kid.pk).update(handicaps_from_rating=True)
    claim(club, browser(club.ana), club.kid)
    assert not Player.objects.get(pk=club.kid.pk).handicaps_from_rating


def test_the_merge_page_labels_players_with_their_number_games_and_login(club):
    club.enter(club.ana, club.kid)
    page = browser(club.olga).get("/c/rooks/merge/").text
    assert f">Ana #{club.ana.pk} · 1 game · login<" in page
    assert f">Ben #{club.ben.pk} · 0 games · login<" in page
    assert f">Kid #{club.kid.pk} · 1 game<" in page


def test_an_undo_gives_a_child_back_to_a_guardian_who_has_claimed_their_own_games_since(club):
    parent, history = club.admit(create_guest("Rui").player), member(club, "Rui Silva")
    twin = member(club, "Twin", guardian=parent)
    proposed = merge(club, club.ana, twin)
    for each in club.ana, parent:
        answer_merge(actor=each, merge_id=proposed.pk, agree=True)
    browser(parent).post(issue_link(actor=club.olga, player=history, kind="claim")[1])
    assert Player.objects.get(pk=parent.pk).merged_into == history

    undo(club, proposed)

    assert Player.objects.get(pk=twin.pk).guardian == history


def test_a_childs_merge_is_not_undone_while_their_guardian_is_merged_away(club):
    parent = club.admit(create_guest("Rui").player)
    twin = member(club, "Twin", guardian=parent)
    merges = []
    for kept, duplicate in (club.ana, twin), (club.ben, parent):
        merges.append(merge(club, kept, duplicate))
        for each in kept, parent:
            answer_merge(actor=each, merge_id=merges[-1].pk, agree=True)

    with pytest.raises(ValidationError, match="Rui has been merged again"):
        undo(club, merges[0])
    for each in reversed(merges):
        undo(club, each)
    assert Player.objects.get(pk=twin.pk).guardian == parent


@pytest.mark.parametrize(
    ("marked", "juniors"),
    [("the duplicate", [False, True]), ("the kept player", [True, False]), ("since", [True, True])],
)
def test_an_undo_leaves_a_junior_mark_with_whoever_it_may_belong_to(club, marked, juniors):
    kept, twin = member(club, "Kept"), member(club, "Twin")
    if marked != "since":
        (twin if marked == "the duplicate" else kept).memberships.update(is_junior=True)
    done = merge(club, kept, twin)
    if marked == "since":
        kept.memberships.update(is_junior=True)
    undo(club, done)
    assert [club.membership(each).is_junior for each in (kept, twin)] == juniors
