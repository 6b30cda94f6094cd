"""A made-up Castle to look around in. Every name and game here is invented."""

import random
from datetime import datetime, time, timedelta

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from accounts.models import Player, Privacy, User
from accounts.names import search_form
from castles.access import members_of
from castles.founding import found_castle
from castles.membership import add_player, admit, ask_to_join
from castles.models import Castle
from games.adding import add_game
from games.files.records import GameRecord
from games.importing import import_games
from games.models import Game
from games.reporting import confirm, report
from games.rulings import rule
from games.terms import Changes, Result
from nights.attending import set_state
from nights.models import State
from nights.pairing import pair_waiting
from nights.running import make_screen, open_night
from ratings import worker

CAST = [
    ("priya", _("Priya, a player"), _("A game waits for her to confirm it.")),
    ("marta", _("Marta, the organizer"), _("She runs the night, and has a dispute to rule on.")),
    ("sam", _("Sam, a newcomer"), _("He is at a board in tonight's first round.")),
]
_WEEKS = 20
# Name, and the strength that the made-up results are drawn from.
_REGULARS = {
    "Marta Lindqvist": 1720,
    "Priya Raman": 1610,
    "Tomás Ferreira": 1540,
    "Łukasz Wrona": 1880,
    "Hana Okabe": 1660,
    "Idris Bello": 1430,
    "Greta Voss": 1350,
    "Owen Pryce": 1490,
    "Noor Haddad": 1770,
    "Felix Amory": 1240,
}


@login_not_required
@require_POST
def sign_in(request: HttpRequest, username: str) -> HttpResponse:
    if not settings.DEMO or username not in (each[0] for each in CAST):
        raise Http404
    login(request, get_object_or_404(User, username=username))
    return redirect("home")


def populate() -> None:
    with transaction.atomic():
        people = {name.split()[0]: _with_login(name) for name in [*_REGULARS, "Sam Whitlock"]}
        marta = people["Marta"]
        castle = found_castle(actor=marta, name="The Made-Up Rooks", slug="made-up-rooks")
        invitation = castle.invitations.get()
        for player in people.values():
            admit(actor=marta, membership=ask_to_join(actor=player, invitation=invitation))
        add_player(actor=marta, castle=castle, name="Little Mo")
        ask_to_join(actor=_with_login("Yusuf Demir"), invitation=invitation)
        castle.memberships.admitted().update(joined_at=timezone.now() - timedelta(weeks=_WEEKS + 2))
        Player.objects.filter(pk=people["Noor"].pk).update(privacy=Privacy.ONLY_ME)
        import_games(actor=None, castle=castle, records=_season(castle))
    worker.drain(bulk=True, wait=True)
    _this_week(castle, people)
    _tonight(castle, people)
    worker.drain(bulk=True, wait=True)


def _with_login(name: str) -> Player:
    # It is no password's hash, so nobody can type it, yet the account does not pass for a guest's.
    user = User.objects.create(username=search_form(name).split()[0], password="none")
    return Player.objects.create(name=name, user=user)


def _season(castle: Castle) -> list[GameRecord]:
    dice, strengths = random.Random(64), {**_REGULARS, "Little Mo": 1100}
    records: list[GameRecord] = []
    for weeks_ago in range(_WEEKS, 0, -1):
        evening = datetime.combine(castle.day_of(timezone.now()) - timedelta(weeks=weeks_ago), time(19))
        present = [name for name in strengths if dice.random() < 0.8]
        for hour in range(3):
            dice.shuffle(present)
            for first, second in zip(present[::2], present[1::2], strict=False):
                lead = 1 / (1 + 10 ** ((strengths[second] - strengths[first]) / 400)) - dice.random()
                result = (
                    Result.DRAW if abs(lead) < 0.06 else Result.FIRST_WON if lead > 0 else Result.SECOND_WON
                )
                records.append(
                    GameRecord(len(records), first, second, result, evening + timedelta(hours=hour))
                )
    return records


def _this_week(castle: Castle, people: dict[str, Player]) -> None:
    def add(winner: str, loser: str, minutes_ago: int) -> Game:
        first, second = people[winner], people[loser]
        when = timezone.now() - timedelta(minutes=minutes_ago)
        return add_game(
            actor=first,
            castle=castle,
            first=first,
            second=second,
            result=Result.FIRST_WON,
            played_at=when,
            colours_known=True,
        )

    for winner, loser, minutes_ago in ("Sam", "Felix", 150), ("Hana", "Sam", 110), ("Sam", "Greta", 70):
        game = add(winner, loser, minutes_ago)
        confirm(actor=people[loser], game=game, claim_id=game.claims[0].pk)

    misread = castle.games.filter(result=Result.FIRST_WON).between(people["Priya"], people["Owen"])
    if wrong := misread.newest_first().first():
        rule(
            actor=people["Marta"],
            game=wrong,
            changes=Changes(Result.DRAW),
            reason="Both score sheets say it was drawn.",
        )
    report(actor=people["Owen"], game=add("Idris", "Owen", 40), changes=Changes(Result.DRAW))
    add("Tomás", "Priya", 5)


def _tonight(castle: Castle, people: dict[str, Player]) -> None:
    marta = people["Marta"]
    night = open_night(actor=marta, castle=castle)
    make_screen(actor=marta, castle=castle)
    for player in members_of(castle).exclude(pk__in=[marta.pk, people["Priya"].pk]):
        set_state(actor=marta, night=night, player=player, state=State.READY)
    pair_waiting(actor=marta, night=night)
