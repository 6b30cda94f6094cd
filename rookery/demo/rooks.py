"""A chess club in the middle of its evening."""

import random
from datetime import datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Player, Privacy
from castles.access import members_of
from castles.membership import add_player, ask_to_join
from castles.models import Castle
from games.adding import add_game
from games.files.records import GameRecord
from games.importing import import_games
from games.models import Game
from games.reporting import confirm, report
from games.rulings import rule
from games.terms import Changes, Result
from nights.running import open_night
from ratings import worker
from rookery.demo.people import WEEKS, first_round, old_castle, with_login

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


def populate() -> None:
    with transaction.atomic():
        people = {name.split()[0]: with_login(name) for name in [*_REGULARS, "Sam Whitlock"]}
        marta, castle = people["Marta"], old_castle("Made-Up Rooks", ["chess"], list(people.values()))
        mo = add_player(actor=marta, castle=castle, name="Little Mo").player
        ask_to_join(actor=with_login("Yusuf Demir"), invitation=castle.invitations.get())
        Player.objects.filter(pk=people["Noor"].pk).update(privacy=Privacy.ONLY_ME)
        import_games(actor=None, castle=castle, records=_season(castle))
        Player.objects.filter(pk=mo.pk).update(guardian=with_login("Dara Quinlan"))
    worker.drain(bulk=True, wait=True)
    _this_week(castle, people)
    playing = members_of(castle).exclude(pk__in=[marta.pk, people["Priya"].pk])
    first_round(marta, open_night(actor=marta, castle=castle), playing)
    worker.drain(bulk=True, wait=True)


def _season(castle: Castle) -> list[GameRecord]:
    dice, strengths = random.Random(64), {**_REGULARS, "Little Mo": 1100}
    records: list[GameRecord] = []
    for weeks_ago in range(WEEKS, 0, -1):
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
