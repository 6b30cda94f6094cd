"""Whatever happens in whatever order, the stored ratings are a plain replay of what was agreed."""

import random
from contextlib import nullcontext
from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ValidationError

from games.reports import report_result
from games.terms import Changes
from ratings import level_requests, starting_levels, worker
from ratings.models import PendingChange
from ratings.rank_resets import cancel_reset
from tests.club import ago, command, standing
from tests.plain_replay import from_gor, replay
from tests.threads import worker_away

pytestmark = pytest.mark.both_databases

SCORES = {"1-0": 1, "1/2-1/2": 0.5, "0-1": 0}


class Evenings:
    """Makes random changes through the product, and keeps its own record of which games should stand."""

    discipline, choices = "chess", {"new": 800, "regular": 1400, "strong": 1900}

    def __init__(self, club, dice):
        club.takes_up(self.discipline)
        self.club, self.dice = club, dice
        self.people = [club.ana, club.ben, club.cat, club.dan][: dice.choice([2, 3, 4])]
        self.start, self.hours = ago(days=6), dice.choice([15, 30, 140])
        self.waiting, self.standing, self.levels = {}, {}, {}

    def any_time(self):
        return self.start + timedelta(hours=self.dice.randrange(self.hours))

    def any_facts(self):
        first, second = self.dice.sample(self.people, 2)
        return {"first": first, "second": second, "result": self.any_result(), "played_at": self.any_time()}

    def any_result(self):
        return self.dice.choice(list(SCORES))

    def add(self):
        facts = self.any_facts()
        self.waiting[self.club.add(**self._arguments(facts))] = facts

    def play(self):
        facts = self.any_facts()
        self.standing[self.club.play(**self._arguments(facts))] = facts

    def _arguments(self, facts):
        return {"at" if name == "played_at" else name: value for name, value in facts.items()}

    def confirm_late(self):
        if self.waiting:
            game = self.dice.choice(list(self.waiting))
            self.standing[game] = self.waiting.pop(game)
            self.club.agree(game.second, game)

    def correct(self):
        choices = [{"result": "void"}, {"result": self.any_result()}, {"played_at": self.any_time()}]
        self._change(self.club.correct, self.dice.choice([*choices, self.any_facts()]))

    def agree_to_correct(self):
        def together(game, **changes):
            for player in game.players:
                report_result(actor=player, game=game, changes=Changes(**changes))

        choices = [{"result": "void"}, {"result": self.any_result()}, {"played_at": self.any_time()}]
        self._change(together, self.dice.choice([*choices, {"friendly": self.dice.random() < 0.5}]))

    def _change(self, how, changes):
        if self.standing:
            game = self.dice.choice(list(self.standing))
            facts = self.standing[game]
            if facts["result"] == "void":
                changes = {"result": self.any_result(), **changes}
            # Unless told who won, a result goes by the order in which the game has the players.
            if changes.get("result") in ("1-0", "0-1"):
                winner = {**facts, **changes}["first" if changes["result"] == "1-0" else "second"]
                how(game, **{**changes, "result": winner})
            else:
                how(game, **changes)
            facts.update({"result": "void"} if changes.get("result") == "void" else changes)

    def change_level(self):
        player, level = self.dice.choice(self.people), self.dice.choice(list(self.choices))
        if asked := starting_levels.choose_level(
            actor=player, player=player, discipline=self.discipline, level=level
        ):
            level_requests.answer_level_request(actor=self.club.olga, request_id=asked.pk, approve=True)
        self.levels[player] = self.choices[level]

    def step(self):
        acts = [
            self.add,
            self.play,
            self.confirm_late,
            self.correct,
            self.agree_to_correct,
            self.change_level,
        ]
        self.dice.choices(acts, [3, 4, 3, 3, 2, 0.5])[0]()

    def games(self):
        return {
            (facts["played_at"], game.pk, facts["first"], facts["second"], SCORES[facts["result"]]): facts
            for game, facts in self.standing.items()
            if facts["result"] != "void" and not facts.get("friendly")
        }

    def expected(self):
        return replay(self.games(), self.levels)


class GoEvenings(Evenings):
    """With handicaps, and with rank resets that are approved late or cancelled."""

    discipline, choices = "go", {"25k": from_gor(-400), "20k": from_gor(100)}

    def __init__(self, club, dice):
        super().__init__(club, dice)
        self.resets, self.kyu = {}, dict.fromkeys(self.people, 10)

    def any_facts(self):
        handicap = {
            "handicap": self.dice.choice(["", "", "2", "9"]),
            "komi": self.dice.choice([6.5, 0.5, 20, -5]),
        }
        return {**super().any_facts(), **handicap, "colours_known": True}

    def reset(self):
        player, at = (
            self.dice.choice(self.people),
            self.any_time() - timedelta(minutes=self.dice.choice([0, 30])),
        )
        if self.resets and self.dice.random() < 0.3:
            cancel_reset(actor=self.club.olga, castle=self.club.castle, reset_id=self.resets.popitem()[0])
        elif self.kyu[player] > 2:
            self.kyu[player] -= 2
            try:
                with time_machine.travel(at, tick=False):
                    asked = level_requests.declare_rank(
                        actor=player, player=player, discipline="go", rank=f"{self.kyu[player]}k"
                    )
                level_requests.answer_level_request(actor=self.club.olga, request_id=asked.pk, approve=True)
            except ValidationError as error:
                if error.code == "not_a_rise":
                    return
                raise
            self.resets[player.resets.latest("pk").pk] = at, player, from_gor(2100 - 100 * self.kyu[player])

    def step(self):
        self.reset() if self.dice.random() < 0.15 else super().step()

    def expected(self):
        games = [(*game, int(facts["handicap"] or 0), facts["komi"]) for game, facts in self.games().items()]
        return replay(games, self.levels, list(self.resets.values()))


@pytest.mark.parametrize("kind", [Evenings, GoEvenings])
@pytest.mark.parametrize("seed", range(4))
def test_stored_ratings_equal_a_plain_replay(club, kind, seed):
    dice = random.Random(seed)
    evenings = kind(club, dice)
    for _round in range(12):
        # While the worker is kept out, changes pile up into one batch.
        with worker_away(kind.discipline) if dice.random() < 0.4 else nullcontext():
            for _step in range(5):
                evenings.step()
            command("verify_ratings")
        worker.apply_pending_changes(bulk=True)

        expected = evenings.expected()
        for player in evenings.people:
            assert standing(player) == (
                pytest.approx(expected[player], abs=0.003) if player in expected else None
            )
    assert len(expected) > 1
    assert not PendingChange.objects.exists()
    command("verify_ratings")
