"""Builds an upload's preview: what importing it would do with the answers so far, and what is left to ask."""

from collections.abc import Iterable
from datetime import date
from itertools import chain, islice
from typing import Any

from django.utils.translation import gettext as _

from formats import reading
from formats.errors import FileCode, get_message
from formats.reading import Results
from formats.records import BadFileError, BadRowsError, Hints, LevelRecord, NoResultsError, Problem
from transfers import imports
from transfers.duplicate_rows import Doubt
from transfers.file_errors import word_for_page
from transfers.import_plan import Answer, plan_levels
from transfers.imported_players import Roster
from transfers.models import Upload
from transfers.preview_questions import ask_about_namesakes, ask_about_new_names
from transfers.tournament_plan import plan_results, word_tournament

_MOST_LISTED = 200
# A row that differs from its game is as likely to be a rematch as a corrected row, so the page has to ask.
_DEFAULT_ANSWERS: dict[Doubt, Answer] = {Doubt.SAME_DAY: "skip", Doubt.DIFFERS: "ask", Doubt.UNDATED: "skip"}
# The field of `AnswersForm` that solves each problem.
_FIELDS_TO_ASK = {FileCode.NO_DATE: "day", FileCode.AMBIGUOUS_DATE: "date_order"}


def get_doubt_answers(upload: Upload) -> dict[Doubt, Answer]:
    """Return what to do with the rows under each doubt: the organizer's answer, or else the default."""
    return {doubt: upload.answers.get(doubt) or default for doubt, default in _DEFAULT_ANSWERS.items()}


def get_hints(upload: Upload) -> Hints:
    """Return the organizer's answers in the form that the readers take."""
    answers = upload.answers
    day = date.fromisoformat(answers["day"]) if answers.get("day") else None
    discipline = answers.get("discipline") or upload.castle.main_discipline
    return Hints(
        discipline,
        day,
        answers.get("date_order") or None,
        answers.get("columns", {}),
        answers.get("results", {}),
    )


def read_upload(upload: Upload, warnings: list[str]) -> tuple[Results, list[LevelRecord]]:
    """Return the upload's results and levels, one of which is empty, and add to `warnings`.

    A file with no results is read as a list of members. Raises BadFileError.
    """
    data, hints = bytes(upload.data), get_hints(upload)

    def warn(warning: str) -> None:
        warnings.append(word_for_page(get_message(warning)))

    try:
        return reading.read_results(data, hints, warn), []
    except NoResultsError as no_results:
        try:
            return Results([], []), reading.read_levels(data, hints.discipline)
        except BadRowsError:
            raise
        except BadFileError:
            raise no_results from None


def has_anything_to_add(preview: dict[str, Any]) -> bool:
    return any(preview.get(name) for name in ("added", "tournaments", "federation_ids"))


def build_preview(upload: Upload) -> dict[str, Any]:
    """Return the JSON for `Upload.preview`. It writes nothing. Raises BadFileError."""
    warnings: list[str] = []
    results, levels = read_upload(upload, warnings)
    roster = Roster(upload.castle, upload.answers.get("names"))
    found = _preview_levels(roster, levels) if levels else _preview_games(upload, roster, results, warnings)
    return {
        **found,
        "read": len(results.records) + len(levels),
        "is_levels": bool(levels),
        "new_players": len(roster.new_players),
        "names": list(islice(ask_about_new_names(upload.castle, roster), _MOST_LISTED)),
        "namesakes": list(islice(ask_about_namesakes(upload.castle, roster), _MOST_LISTED)),
        "warnings": warnings[:_MOST_LISTED],
    }


def _preview_games(upload: Upload, roster: Roster, results: Results, warnings: list[str]) -> dict[str, Any]:
    plan, tournaments = plan_results(upload.castle, upload.by, roster, *results, get_doubt_answers(upload))
    warnings += *imports.list_plan_warnings(plan), *tournaments.warnings
    skipped = chain(
        (row.make_problem(lookalike.cause) for row, lookalike in plan.lookalikes.items()),
        (
            row.make_problem(_("it counts already, at %s") % game.castle)
            for row, game in plan.elsewhere.items()
        ),
        (Problem(each.line, _("a bye, a forfeit or no result"), each.part) for each in plan.not_played),
        (row.make_problem(_("it is here already")) for row in plan.already_here),
    )
    codes = {each.code for each in plan.rejected}
    return {
        **_summarize_rows(len(plan.new), plan.skipped, skipped, plan.rejected),
        **{doubt.value: plan.doubts[doubt] for doubt in Doubt},
        "tournaments": [word_tournament(each.describe()) for each in tournaments.sections],
        "federation_ids": len(tournaments.new_ids),
        "skips_on_answer": bool(plan.lookalikes),
        "first_games": [
            [row.record.line, str(row.record.played_at), *map(str, row.terms.players), row.terms.result]
            for row in plan.new[:5]
        ],
        "waiting": imports.count_waiting(upload.by, roster, plan.new),
        "to_ask": [field for code, field in _FIELDS_TO_ASK.items() if code in codes],
        "odd_results": sorted({each.result for each in plan.rejected if each.result})[:10],
    }


def _preview_levels(roster: Roster, levels: list[LevelRecord]) -> dict[str, Any]:
    plan = plan_levels(roster, levels)
    theirs = _("the level of %s is theirs to choose, or was chosen already")
    skipped = chain(
        (Problem(each.line, theirs % player, each.part) for player, each in plan.not_ours_to_set),
        (Problem(each.line, _("it is here already"), each.part) for each in plan.already_here),
    )
    return _summarize_rows(len(plan.new), plan.skipped, skipped, plan.rejected)


def _summarize_rows(
    added: int, skipped: int, skipped_rows: Iterable[Problem], rejected: list[Problem]
) -> dict[str, Any]:
    return {
        "added": added,
        "skipped": skipped,
        "rejected": len(rejected),
        "skipped_rows": _word_problems(skipped_rows),
        "rejected_rows": _word_problems(sorted(rejected, key=lambda each: (each.part, each.line))),
    }


def _word_problems(problems: Iterable[Problem]) -> list[str]:
    return [word_for_page(each.message) for each in islice(problems, _MOST_LISTED)]
