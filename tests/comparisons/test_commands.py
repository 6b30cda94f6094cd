"""The `rate` and `evaluate` commands."""

import csv
import json
import os
import pty
import subprocess

import pytest
from django.core.management import CommandError

from ratings.engine import systems
from tests.club import command
from tests.made_up import as_csv, history, levels_csv
from tests.processes import run
from tests.services import MANAGE, environment

AWKWARD = (
    """played_at,first,second,result,game,handicap,komi,board_size,friendly
2024-03-02,Ana,=Ben,1-0,go,3,,,
2024-03-01,ANA,=Ben,0-1,go,,,9,
2024-03-01T20:00:00+02:00,Ana,Cat,1/2-1/2,chess,,,,
2024-03-01,Ana,Cat,1-0,chess,,,,yes
"""
    + "2024-03-05,Cat,Ana,1-0,chess,,,,\n" * 5
)


def rows(text):
    return list(csv.DictReader(text.splitlines()))


def test_rate_gives_what_an_import_would(transactional_db, write):
    file = write(AWKWARD)
    levels = write("player,level,game\nAna,5k,go\nCat,1800,chess\n", "levels.csv")
    command("import_results", file, "--castle", "rooks", "--create", "--levels", levels)
    stored = [{**row, "player_id": ""} for row in rows(command("export_ratings"))]
    assert rows(command("rate", file, "--levels", levels)) == stored
    assert [(row["player"], row["games"]) for row in stored] == [
        ("Cat", "4"),
        ("Ana", "4"),
        ("Ana", "1"),
        ("'=Ben", "1"),
    ]


@pytest.mark.parametrize("name", systems.LABELS)
def test_each_system_lists_the_winner_first_and_leaves_empty_what_it_lacks(write, name):
    file = write(
        "played_at,first,second,result\n" + "".join(f"2024-03-0{n},Loser,Winner,0-1\n" for n in range(1, 7))
    )
    first, second = rows(command("rate", file, "--system", name))
    assert (first["player"], second["player"], first["games"]) == ("Winner", "Loser", "6")
    assert (bool(first["deviation"]), bool(first["volatility"])) == (
        name.startswith("glicko"),
        name == "glicko2",
    )


def test_evaluate_scores_the_second_half(write):
    file = write("played_at,first,second,result\n2024-03-01,A,B,1-0\n2024-03-02,A,B,1/2-1/2\n")
    found = json.loads(command("evaluate", file, "--system", "elo", "--json"))
    # After one win the lead is 20 points, which is an expected score of 0.52875.
    assert (found["games"], found["log_loss"], found["called_right"]) == (
        1,
        pytest.approx(0.6948, abs=1e-4),
        None,
    )


def test_evaluate_warns_that_a_few_games_give_no_sound_interval(write, capsys):
    command("evaluate", write(AWKWARD), "--system", "elo")
    assert "too few for the intervals" in capsys.readouterr().err


def test_the_league_table_is_best_first_and_the_headline_is_the_live_rating(write):
    file = write(as_csv(history(300)))
    table, found = rows(command("evaluate", file)), json.loads(command("evaluate", file, "--json"))
    losses = {row["system"]: float(row["log_loss"]) for row in table}
    assert set(losses) == set(systems.LABELS)
    assert list(losses.values()) == sorted(losses.values())
    assert found["log_loss_low"] < found["log_loss"] == losses["glicko2"] < found["log_loss_high"]


def test_calibrating_reports_its_constants_and_its_gain(write):
    made = history(800, players=100, exaggeration=3)
    files = write(as_csv(made)), "--levels", write(levels_csv(made), "levels.csv")
    found = json.loads(command("evaluate", *files, "--system", "glicko2", "--calibrate", "--json"))
    assert found["log_loss"] < found["log_loss_with_defaults"] - 0.02
    assert found["constants"]["chess"]["level_trust"] < 0.8


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("2024-03-01,A,a,1-0", [], "line 2: A game takes two different players"),
        ("2999-03-01,A,B,1-0", [], "line 2: A game cannot be dated in the future"),
        ("2024-03-01,A,B,2-0", [], "line 2"),
        ("", [], "no games"),
        ("2024-03-01,A,B,1-0", ["--system", "elo", "--calibrate"], "not of elo"),
        ("2024-03-01,A,B,1-0", ["--levels", "missing.csv"], "Cannot read missing.csv"),
    ],
)
def test_a_failure_names_its_cause(write, text, flags, cause):
    with pytest.raises(CommandError, match=cause):
        command("evaluate", write(f"played_at,first,second,result\n{text}"), *flags)


@pytest.mark.parametrize(("name", "title"), [("rate", "Rating"), ("evaluate", "Log loss")])
def test_they_need_no_database_and_draw_a_table_on_a_terminal(tmp_path, write, name, title):
    file = write("played_at,first,second,result\n" + "2024-03-01,[bold]A,B,1-0\n" * 40)
    env = environment(tmp_path, DATABASE_URL="postgres://127.0.0.1:1/none", NO_COLOR="1")
    piped = run(name, file, "--system", "elo", env=env)
    assert (piped.returncode, piped.stderr, len(rows(piped.stdout)) > 0) == (0, "", True)
    ours, theirs = pty.openpty()
    subprocess.run([*MANAGE, name, file, "--system", "elo"], env=env, stdout=theirs, check=True, timeout=120)
    shown = os.read(ours, 10_000).decode()
    os.close(ours), os.close(theirs)
    assert title in shown
    assert ("[bold]A" in shown) == (name == "rate")
