"""What the undo of "Admit as" gives to the person, and what it leaves with the member."""

import pytest
from django.core.exceptions import ValidationError

from accounts.models import Player
from castles.access_links import issue_link
from castles.guardians import take_back_ward
from castles.membership import ask_to_join, set_junior
from castles.recovery_links import find_cancellable_recovery
from games.models import Arbiter, Game
from games.reports import report_result
from games.terms import Changes
from people.admission_undo import undo_admission
from people.admissions import admit_as
from tests.club import ago, browser
from tests.people.test_admissions import apply, who
from tests.ratings.test_newcomer_levels import set_level, start_of
from tests.tournaments.steps import Event
from transfers.models import ImportedSection


@pytest.fixture
def silva(club):
    return club.admit(Player.objects.create(name="Ana Silva"))


def admit(club, silva, **typed):
    """Admit a newcomer as Ana Silva, and return their phone."""
    phone, application = apply(club, **{"name": "Ana Silva", **typed})
    admit_as(actor=club.olga, membership=application, player=silva)
    return phone


def undo(club, silva):
    """Return the person's own player."""
    return undo_admission(actor=club.olga, castle=club.castle, player=silva).player


def test_the_old_device_can_still_cancel_a_recovery(club, silva):
    admit(club, silva)
    browser().post(issue_link(actor=club.olga, player=silva, kind="recovery")[1])

    assert find_cancellable_recovery(undo(club, silva), None)


def test_a_replaced_guardian_takes_back_their_own_child_and_not_the_member(club, silva):
    parent = who(admit(club, silva, name="Rui", query="?for=child", child="Ana Silva"))
    browser(club.ben).post(issue_link(actor=club.olga, player=silva, kind="guardian")[1])
    child = undo(club, silva)

    take_back_ward(actor=parent, ward_id=child.pk)

    assert list(parent.wards.all()) == [child]
    assert not parent.notices.filter(player=silva).exists()


@pytest.mark.parametrize("was_there", [False, True])
def test_the_member_is_left_asking_no_other_castle(club, silva, was_there):
    if was_there:
        club.elsewhere.memberships.create(player=silva, status="left", joined_at=ago(days=900))
    ask_to_join(actor=who(admit(club, silva)), invitation=club.elsewhere.invitations.get())

    person = undo(club, silva)

    asking = [each.player for each in club.elsewhere.memberships.filter(status="asked")]
    assert asking == ([] if was_there else [person])


@pytest.mark.parametrize("since", ["organizer", "played at another"])
def test_it_is_refused_once_the_members_second_castle_relies_on_the_person(club, silva, since):
    club.admit(silva, club.elsewhere)
    admit(club, silva)
    if since == "organizer":
        club.elsewhere.memberships.filter(player=silva).update(role="organizer")
    else:
        club.play(silva, club.otto, castle=club.elsewhere)

    with pytest.raises(ValidationError, match=since):
        undo(club, silva)


def test_an_old_game_stays_with_the_member_though_it_is_entered_or_corrected_later(club, silva):
    corrected = club.enter(club.ben, silva, at=ago(days=9))
    admit(club, silva)
    club.correct(corrected, first=silva, second=club.ben)
    slip = club.enter(silva, club.cat, at=ago(days=8))
    own = club.play(silva, club.dan, at=ago(days=2))

    person = undo(club, silva)

    assert ({*Game.objects.of(silva)}, {*Game.objects.of(person)}) == ({corrected, slip}, {own})


@pytest.mark.both_databases
@pytest.mark.parametrize("games_before", [0, 1])
def test_the_persons_first_game_starts_them_at_the_newcomer_level(club, silva, games_before):
    club.season(silva, games_before)
    set_level(club, "846")
    admit(club, silva)
    club.play(silva, club.dan)

    assert start_of(undo(club, silva)) == 846


def test_the_persons_request_to_void_a_game_of_the_members_is_closed(club, silva):
    game = club.enter(silva, club.ben, at=ago(days=9))
    admit(club, silva)
    report_result(actor=silva, game=game, changes=Changes("void"), reason="I never played it.")

    undo(club, silva)

    game = Game.objects.get(pk=game.pk)
    assert (game.status, game.claims, game.open_since) == ("confirmed", [], None)


def test_the_person_keeps_an_entry_and_an_arbiters_place_but_not_an_imported_tournament(club, silva):
    admit(club, silva)
    live, imported = Event(club, [silva]), Event(club, [silva], name="Last year")
    Arbiter.objects.create(panel=live.tournament.panel, player=silva)
    ImportedSection.objects.create(
        batch=club.castle.imports.create(by=club.olga),
        section=imported.section,
        is_new=True,
        rounds_before=0,
        rounds_after=0,
        entrant_ids=[imported.entrant(silva).pk],
    )

    person = undo(club, silva)

    assert (person.entries.get().section, silva.entries.get().section) == (live.section, imported.section)
    assert Arbiter.objects.get().player == person


def test_a_junior_mark_that_was_made_since_stays_on_both(club, silva):
    admit(club, silva)
    set_junior(actor=club.olga, membership=club.membership(silva), is_junior=True)
    person = undo(club, silva)
    assert [club.membership(each).is_junior for each in (silva, person)] == [True, True]
