"""Reads an upload under its answers, and says what importing it would do and what has to be asked."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain, islice
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import Player
from accounts.names import add_player_number
from castles.access import get_members
from castles.models import Castle
from formats import reading
from formats.records import BadFileError, BadRowsError, Hints, LevelRecord, NoResultsError, Problem, Record
from transfers import imports
from transfers.duplicate_rows import Doubt
from transfers.import_plan import Answer, plan_import, plan_levels
from transfers.models import Upload
from transfers.player_names import Roster, make_name_key
from transfers.similar_names import find_similar_names, sort_by_spelling

_MOST_LISTED = 200
# A row that differs from its game is as likely to be a rematch as a mended row, so it has no default.
_UNTIL_ANSWERED: dict[Doubt, Answer] = {Doubt.SAME_DAY: "skip", Doubt.DIFFERS: "ask", Doubt.UNDATED: "skip"}


def get_doubt_answers(upload: Upload) -> dict[Doubt, Answer]:
    return {doubt: upload.answers.get(doubt) or default for doubt, default in _UNTIL_ANSWERED.items()}


def get_hints(upload: Upload) -> Hints:
    said = upload.answers
    day = date.fromisoformat(said["day"]) if said.get("day") else None
    discipline = said.get("discipline") or upload.castle.main_discipline
    return Hints(
        discipline, day, said.get("date_order") or None, said.get("columns", {}), said.get("results", {})
    )


def read_upload(upload: Upload, warnings: list[str]) -> tuple[list[Record], list[LevelRecord]]:
    """Return its games or, from a list of members, its levels."""
    data, hints = bytes(upload.data), get_hints(upload)
    try:
        return reading.read_records(data, hints, warnings.append), []
    except NoResultsError as no_results:
        try:
            return [], reading.read_levels(data, hints.discipline)
        except BadRowsError:
            raise
        except BadFileError:
            raise no_results from None


def without_options(fault: object) -> str:
    """The page asks its own questions, so the command's options are left off."""
    return re.sub(r" \(--[a-z -]+\)$", "", str(fault), flags=re.MULTILINE)


def build_preview(upload: Upload) -> dict[str, Any]:
    warnings: list[str] = []
    records, levels = read_upload(upload, warnings)
    roster = Roster(upload.castle, upload.answers.get("names"))
    found = _preview_levels(roster, levels) if levels else _preview_games(upload, roster, records, warnings)
    return {
        **found,
        "read": len(records) + len(levels),
        "is_levels": bool(levels),
        "new_players": len(roster.new_players),
        "names": list(islice(_ask_about_new_names(upload.castle, roster), _MOST_LISTED)),
        "namesakes": list(islice(_ask_about_namesakes(upload.castle, roster), _MOST_LISTED)),
        "warnings": warnings[:_MOST_LISTED],
    }


def _preview_games(
    upload: Upload, roster: Roster, records: list[Record], warnings: list[str]
) -> dict[str, Any]:
    plan = plan_import(upload.castle, upload.by, roster, records, get_doubt_answers(upload))
    warnings += imports.list_plan_warnings(plan)
    skipped = chain(
        (row.problem(lookalike.cause) for row, lookalike in plan.lookalikes.items()),
        (row.problem(_("it counts already, at %s") % game.castle) for row, game in plan.elsewhere.items()),
        (Problem(each.line, _("a bye, a forfeit or no result"), each.part) for each in plan.not_played),
        (row.problem(_("it is here already")) for row in plan.already_here),
    )
    return {
        **_account_for_rows(len(plan.new), plan.skipped, skipped, plan.rejected),
        **{doubt.value: plan.doubts[doubt] for doubt in Doubt},
        "skips_on_answer": bool(plan.lookalikes),
        "first_games": [
            [row.record.line, str(row.record.played_at), *map(str, row.terms.players), row.terms.result]
            for row in plan.new[:5]
        ],
        "waiting": imports.count_waiting(upload.by, roster, plan.new),
        "to_ask": [
            question
            for question, option in (("day", "(--date)"), ("date_order", "(--date-order"))
            if any(option in each.cause for each in plan.rejected)
        ],
        "odd_results": sorted({each.result for each in plan.rejected if each.result})[:10],
    }


def _preview_levels(roster: Roster, levels: list[LevelRecord]) -> dict[str, Any]:
    plan = plan_levels(roster, levels)
    theirs = _("the level of %s is theirs to choose, or was chosen already")
    skipped = chain(
        (Problem(each.line, theirs % player, each.part) for player, each in plan.not_ours_to_set),
        (Problem(each.line, _("it is here already"), each.part) for each in plan.already_here),
    )
    return _account_for_rows(len(plan.new), plan.skipped, skipped, plan.rejected)


def _account_for_rows(
    added: int, skipped: int, skipped_rows: Iterable[Problem], rejected: list[Problem]
) -> dict[str, Any]:
    return {
        "added": added,
        "skipped": skipped,
        "rejected": len(rejected),
        "skipped_rows": [str(each) for each in islice(skipped_rows, _MOST_LISTED)],
        "rejected_rows": [without_options(each) for each in BadRowsError(rejected).problems[:_MOST_LISTED]],
    }


def _ask_about_new_names(castle: Castle, roster: Roster) -> Iterator[list[Any]]:
    """For each new name like a member's or a better spelling: its key, itself, and who it may be."""
    members: dict[str, list[Player]] = {}
    for member in get_members(castle):
        members.setdefault(member.name, []).append(member)
    new = [each.name for each in roster.new_players]
    ranked = sort_by_spelling(new, lambda name: roster.uses[make_name_key(name)])
    place = {name: index for index, name in enumerate(ranked)}
    like_members, like_new = find_similar_names(new, members), find_similar_names(new, new)
    for name in new:
        choices: list[tuple[int | str, str]] = [
            (member.pk, _describe(castle, member) if len(members[alike]) > 1 else str(member))
            for alike in like_members.get(name, [])
            for member in members[alike]
        ]
        choices += ((alike, alike) for alike in like_new.get(name, []) if place[alike] < place[name])
        if choices:
            yield [make_name_key(name), name, choices]


def _ask_about_namesakes(castle: Castle, roster: Roster) -> Iterator[list[Any]]:
    """For each name that fits several players: its key, itself, those players, and whom it meant before."""
    for key, (name, players, meant_before) in roster.shared_names.items():
        choices = [(each.pk, _describe(castle, each)) for each in players]
        yield [key, name, choices, meant_before.pk if meant_before else None]


def _describe(castle: Castle, player: Player) -> str:
    """Return what helps an organizer to tell a player from a namesake."""
    games = castle.games.of(player).count()
    parts = [add_player_number(player.name, player.pk), ngettext("%d game", "%d games", games) % games]
    return " · ".join([*parts, _("login")] if player.has_login else parts)
