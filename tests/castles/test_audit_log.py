"""Log entries are stored as codes, and shown as whole sentences."""

import pytest
from django.utils.translation import trans_real

from accounts.models import Player
from castles.audit_log import Action, log_action
from castles.membership import add_player
from castles.models import AuditEntry
from people.erasure import erase_player
from tests.club import api, browser


def read_log(club):
    return browser(club.olga).get("/c/rooks/log/").text


@pytest.mark.parametrize("action", Action)
def test_every_action_has_a_sentence_that_agrees_with_its_label_in_the_api(action):
    entry = AuditEntry(actor=Player(name="Olga"), action=action, player=Player(name="Ana"))
    assert entry.text.replace(" Ana", "") == f"Olga {action.label}"


def test_the_page_shows_sentences_with_escaped_names(club):
    add_player(actor=club.olga, castle=club.castle, name="<b>100%s")
    log_action(club.castle, None, Action.PROMOTED, club.ana)

    page = read_log(club)

    assert "Olga founded the Castle" in page
    assert "Olga added &lt;b&gt;100%s" in page
    assert "The host made an organizer of Ana" in page


def test_a_translation_can_put_the_names_in_another_order(club, monkeypatch):
    add_player(actor=club.olga, castle=club.castle, name="Newt")
    catalogue = {"%(actor)s added %(player)s": "%(player)s wurde von %(actor)s eingetragen"}
    monkeypatch.setattr(trans_real.DjangoTranslation, "gettext", lambda _, text: catalogue.get(text, text))
    assert "Newt wurde von Olga eingetragen" in read_log(club)


def test_an_entry_loses_the_name_of_an_erased_player(club):
    newt = add_player(actor=club.olga, castle=club.castle, name="Newt").player
    erase_player(actor=club.olga, player=newt)
    page = read_log(club)
    assert "Olga added Former player" in page
    assert "Newt" not in page


def test_the_api_gives_the_code_and_the_people(club):
    add_player(actor=club.olga, castle=club.castle, name="Newt")
    entry = api(club.olga).get("/api/v1/castles/rooks/log/").json()["results"][0]
    assert set(entry) == {"at", "actor", "action", "player"}
    assert (entry["actor"]["name"], entry["action"], entry["player"]["name"]) == ("Olga", "added", "Newt")
