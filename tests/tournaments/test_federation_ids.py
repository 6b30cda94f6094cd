import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from accounts.models import Player
from castles.models import AuditEntry
from tests.club import api, browser
from tests.tournaments.steps import Event
from tournaments.federation_ids import get_player_ids, set_federation_ids

NONE = {"fide": "", "national": "", "egd": "", "fesa": ""}


def test_a_player_sets_changes_and_removes_their_ids(club):
    set_federation_ids(actor=club.ana, player=club.ana, numbers={"fide": "150 3014", "national": "l01854"})
    set_federation_ids(actor=club.ana, player=club.ana, numbers={"fide": "", "egd": "12345678"})
    assert get_player_ids(club.ana) == NONE | {"national": "L01854", "egd": "12345678"}


@pytest.mark.parametrize(
    ("federation", "typed"),
    [
        ("fide", "12a"),
        ("fide", "1" * 12),
        ("fide", "١٢٣"),
        ("egd", "1234567"),
        ("fesa", "a;b"),
        ("uscf", "1"),
    ],
)
def test_a_bad_id_is_refused_and_nothing_is_saved(club, federation, typed):
    with pytest.raises(ValidationError):
        set_federation_ids(actor=club.ana, player=club.ana, numbers={"national": "7", federation: typed})
    assert get_player_ids(club.ana) == NONE


def test_a_guardian_and_an_organizer_may_change_ids_and_only_the_organizer_is_logged(club):
    Player.objects.filter(pk=club.kid.pk).update(guardian=club.ana)
    set_federation_ids(actor=club.ana, player=club.kid, numbers={"fide": "1"})
    set_federation_ids(actor=club.olga, player=club.ana, numbers={"fide": "2"})
    for stranger in club.ben, club.otto:
        with pytest.raises(PermissionDenied):
            set_federation_ids(actor=stranger, player=club.ana, numbers={"fide": "3"})
    assert [get_player_ids(each)["fide"] for each in (club.kid, club.ana)] == ["1", "2"]
    logged = AuditEntry.objects.filter(action="ids_changed").values_list("actor", "player")
    assert list(logged) == [(club.olga.pk, club.ana.pk)]


def test_the_page_is_linked_keeps_what_was_typed_and_returns_to_the_exports(club):
    event, olga = Event(club, [club.ana, club.ben], rounds=1), browser(club.olga)
    path, exports = f"/players/{club.ana.pk}/federation-ids/", f"/sections/{event.section.pk}/exports/"
    assert path in browser(club.ana).get("/settings/").text
    assert path in olga.get(f"/c/{club.castle.slug}/members/{club.ana.pk}/").text
    link = f"{path}?section={event.section.pk}"
    assert link in olga.get(exports).text
    refused = olga.post(link, {"fide": "12x"}).text
    assert "up to 11 digits" in refused
    assert 'value="12x"' in refused
    assert olga.post(link, {"fide": "1503014"}).url == exports
    assert link not in olga.get(exports).text


def test_the_api_changes_only_the_ids_that_are_sent_and_other_members_see_none(club):
    path, ana = f"/api/v1/players/{club.ana.pk}/federation-ids/", api(club.ana)
    ana.patch(path, {"fide": "1503014"}, format="json")
    assert ana.patch(path, {"fesa": "77"}, format="json").json() == NONE | {"fide": "1503014", "fesa": "77"}
    assert ana.patch(path, {"egd": "1"}, format="json").status_code == 400
    assert api(club.ben).get(path).status_code == 403
    assert browser(club.ben).get(path.removeprefix("/api/v1")).status_code == 403
    for page in f"/players/{club.ana.pk}/", f"/api/v1/players/{club.ana.pk}/":
        assert "1503014" not in (api if "api" in page else browser)(club.ben).get(page).text
