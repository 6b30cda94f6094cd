"""Python names and Celery tasks that a release offered and that have moved since.

Each still works, with a DeprecationWarning. An import hook forwards the Python names, so an old module needs
no file, and rookery/celery.py registers the tasks. This module must not import Django, because the engine and
the file readers work without it.
"""

import sys
import warnings
from collections.abc import Sequence
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# Each name as a release offered it, and where it is now. If a name moves again, change its value here too.
MOVED = {
    "castles.founding.Settings": "castles.castle_settings.CastleSettings",
    "castles.founding.change_castle": "castles.castle_settings.change_castle",
    "castles.hosting.issue_reset_link": "castles.host.issue_reset_link",
    "castles.hosting.set_may_found": "castles.host.set_may_found",
    "castles.hosting.set_who_may_found": "castles.host.set_who_may_found",
    "castles.links.cancel_recovery": "castles.recovery_links.cancel_recovery",
    "castles.links.issue_link": "castles.access_links.issue_link",
    "castles.links.redeem_link": "people.link_redemption.redeem_link",
    "castles.membership.admit": "castles.membership.admit_member",
    "castles.membership.invite": "castles.invitations.create_invitation",
    "castles.membership.revoke_invitation": "castles.invitations.revoke_invitation",
    "comparisons.tasks.work_off_studies": "comparisons.tasks.run_studies",
    "comparisons.tuning.adopt": "comparisons.calibration.adopt_calibration",
    "comparisons.tuning.ask_for_trial": "comparisons.calibration.queue_trial",
    "comparisons.tuning.undo": "comparisons.calibration.undo_calibration",
    "games.adding.SameGameOrRematchError": "games.duplicate_reports.SameGameOrRematchError",
    "games.adding.add_game": "games.new_games.add_game",
    "games.files.reading.Warn": "formats.reading.Warn",
    "games.files.reading.read_levels": "formats.reading.read_levels",
    "games.files.reading.read_records": "formats.reading.read_records",
    "games.files.reading.sample_table": "formats.reading.sample_table",
    "games.files.records.BadFileError": "formats.records.BadFileError",
    "games.files.records.BadRowsError": "formats.records.BadRowsError",
    "games.files.records.DRAW": "formats.records.DRAW",
    "games.files.records.FIRST_WON": "formats.records.FIRST_WON",
    "games.files.records.GameRecord": "formats.records.GameRecord",
    "games.files.records.Hints": "formats.records.Hints",
    "games.files.records.LevelRecord": "formats.records.LevelRecord",
    "games.files.records.NoResultsError": "formats.records.NoResultsError",
    "games.files.records.NotPlayed": "formats.records.NotPlayed",
    "games.files.records.Problem": "formats.records.Problem",
    "games.files.records.Record": "formats.records.Record",
    "games.files.records.Row": "formats.records.Row",
    "games.files.records.SECOND_WON": "formats.records.SECOND_WON",
    "games.files.records.problems_into": "formats.records.collect_problems",
    "games.files.records.quoted": "formats.records.quote_cell",
    "games.importing.Summary": "transfers.imports.Summary",
    "games.importing.import_games": "transfers.imports.import_games",
    "games.importing.import_levels": "transfers.imports.import_levels",
    "games.models.Notice": "castles.models.Notice",
    "games.planning.Lookalikes": "transfers.import_plan.Lookalikes",
    "games.reporting.accept_games": "games.acceptance.accept_games",
    "games.reporting.confirm": "games.reports.confirm_result",
    "games.reporting.name_referee": "games.referees.name_referee",
    "games.reporting.report": "games.reports.report_result",
    "games.reporting.revive": "games.lapsed_games.revive_game",
    "games.reporting.withdraw": "games.reports.withdraw_report",
    "games.roster.SameAs": "transfers.imported_players.SameAs",
    "games.rulings.rule": "games.rulings.rule_on_game",
    "games.rulings.uphold": "games.rulings.uphold_claim",
    "games.suspending.set_suspended": "games.suspension.set_suspended",
    "games.tasks.rebuild_owed": "games.tasks.run_queued_rebuilds",
    "games.tasks.remind_and_mail": "games.tasks.send_reminders_and_notices",
    "games.tasks.verify_nightly": "games.tasks.verify_ratings_nightly",
    "nights.attending.opponent_not_here": "nights.attendance.report_absent_opponent",
    "nights.attending.set_state": "nights.attendance.set_attendance",
    "nights.pairing.swap": "nights.pairing.swap_players",
    "nights.running.Habits": "nights.night_settings.NightSettings",
    "nights.running.change_night": "nights.night_settings.change_night",
    "nights.running.close_night": "nights.open_and_close.close_night",
    "nights.running.keep_apart": "nights.keep_apart.keep_apart",
    "nights.running.make_screen": "nights.tv_links.make_screen",
    "nights.running.open_night": "nights.open_and_close.open_night",
    "nights.running.revoke_screen": "nights.tv_links.revoke_screen",
    "nights.running.stop_keeping_apart": "nights.keep_apart.stop_keeping_apart",
    "nights.tasks.tend": "nights.tasks.advance_open_nights",
    "ratings.declared.cancel_reset": "ratings.rank_resets.cancel_reset",
    "ratings.engine.calibration.calibrate": "ratings.engine.calibration.calibrate_constants",
    "ratings.engine.dan.Event": "ratings.engine.dan_certificates.Event",
    "ratings.engine.dan.Run": "ratings.engine.dan_certificates.Run",
    "ratings.engine.dan.dan_for": "ratings.engine.dan_certificates.find_dan",
    "ratings.engine.dan.earned": "ratings.engine.dan_certificates.find_earned_dan",
    "ratings.engine.dan.first_run": "ratings.engine.dan_certificates.find_first_run",
    "ratings.engine.dan.strength": "ratings.engine.dan_certificates.compute_strength",
    "ratings.engine.klassen.first_class": "ratings.engine.class_ladder.find_first_class",
    "ratings.engine.klassen.odds": "ratings.engine.class_ladder.compute_odds",
    "ratings.engine.klassen.stones": "ratings.engine.class_ladder.count_stones",
    "ratings.engine.ripple.Loader": "ratings.engine.partial_replay.Loader",
    "ratings.engine.ripple.Place": "ratings.engine.partial_replay.Place",
    "ratings.engine.ripple.Ripple": "ratings.engine.partial_replay.PartialReplay",
    "ratings.engine.ripple.Row": "ratings.engine.partial_replay.Row",
    "ratings.engine.rules.CALIBRATED": "ratings.engine.constants.CALIBRATED",
    "ratings.engine.rules.Constants": "ratings.engine.constants.Constants",
    "ratings.engine.rules.DAY": "ratings.engine.timestamps.DAY",
    "ratings.engine.rules.HOUR": "ratings.engine.timestamps.HOUR",
    "ratings.engine.rules.aged_deviation": "ratings.engine.rules.age_deviation",
    "ratings.engine.rules.first_edge": "ratings.engine.rules.compute_first_edge",
    "ratings.engine.rules.from_micros": "ratings.engine.timestamps.from_micros",
    "ratings.engine.rules.play": "ratings.engine.rules.rate_game",
    "ratings.engine.rules.players_of": "ratings.engine.rules.collect_player_ids",
    "ratings.engine.rules.predict": "ratings.engine.rules.predict_score",
    "ratings.engine.rules.start": "ratings.engine.rules.make_starting_standing",
    "ratings.engine.rules.to_micros": "ratings.engine.timestamps.to_micros",
    "ratings.engine.rules.uncalibrated": "ratings.engine.constants.reset_calibration",
    "ratings.engine.rules.win_chance": "ratings.engine.rules.compute_win_chance",
    "ratings.engine.scoring.Band": "ratings.engine.evaluation.Band",
    "ratings.engine.scoring.Estimate": "ratings.engine.evaluation.Estimate",
    "ratings.engine.scoring.Forecast": "ratings.engine.evaluation.Forecast",
    "ratings.engine.scoring.History": "ratings.engine.evaluation.History",
    "ratings.engine.scoring.Placing": "ratings.engine.evaluation.Placing",
    "ratings.engine.scoring.bands": "ratings.engine.evaluation.group_into_bands",
    "ratings.engine.scoring.forecast": "ratings.engine.evaluation.make_forecast",
    "ratings.engine.scoring.league_table": "ratings.engine.evaluation.rank_systems",
    "ratings.engine.systems.make": "ratings.engine.systems.make_system",
    "ratings.levels.UNKNOWN": "ratings.level_names.UNKNOWN",
    "ratings.levels.answer_level_request": "ratings.level_requests.answer_level_request",
    "ratings.levels.choose_level": "ratings.starting_levels.choose_level",
    "ratings.levels.declare_rank": "ratings.level_requests.declare_rank",
    "ratings.models.constants_of": "ratings.models.get_constants",
    "ratings.tasks.look_up": "ratings.tasks.run_lookups",
    "ratings.tasks.sweep": "ratings.tasks.apply_all_changes",
    "rookery.handover.come_in": "people.joining.join_and_check_in",
    "rookery.handover.redeem": "people.link_redemption.redeem_link_as_guest",
    "rookery.personal_data.erase": "people.erasure.erase_player",
    "rookery.personal_data.own_data": "people.personal_data.export_personal_data",
    "transfers.merging.answer_merge": "people.merges.answer_merge",
    "transfers.merging.propose_merge": "people.merges.propose_merge",
    "transfers.merging.undo_merge": "people.merges.undo_merge",
    "transfers.tasks.work_off_imports": "transfers.tasks.run_imports",
    "transfers.undoing.ask_to_undo": "transfers.import_undo.queue_undo",
    "transfers.uploads.answer": "transfers.uploads.answer_upload",
    "transfers.uploads.commit": "transfers.uploads.queue_import",
}
MOVED_TASKS = {old: new for old, new in MOVED.items() if ".tasks." in old}

_OLD_MODULES = {name.rpartition(".")[0] for name in MOVED}
# An old module can only be imported if the package above it can be.
_OLD_PACKAGES = {module.rpartition(".")[0] for module in _OLD_MODULES}


def forward_old_names() -> None:
    """Install the import hook. Each top-level package that has old names calls this in its `__init__.py`."""
    if not any(isinstance(finder, _OldModuleFinder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _OldModuleFinder())


def describe_move(old: str) -> str:
    """Return the warning's text. Its opening words are fixed, so that a warnings filter can select it."""
    return f"Rookery has moved {old} to {MOVED[old]}."


class _OldModuleFinder(MetaPathFinder, Loader):
    """Gives each old module a `__getattr__` as it is imported. A module whose file is gone starts empty."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        # A top-level package is left to the usual finders, which know about editable installs.
        if "." not in name or (name not in _OLD_MODULES and name not in _OLD_PACKAGES):
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None, is_package=name in _OLD_PACKAGES)
        if name in _OLD_MODULES:
            spec.loader, spec.loader_state = self, spec.loader
        return spec

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_get_old_name, module)
        if module.__spec__ and (file_loader := module.__spec__.loader_state):
            # Tracebacks and `inspect` read the source through the file's own loader.
            module.__spec__.loader = module.__loader__ = file_loader
            file_loader.exec_module(module)


def _get_old_name(module: ModuleType, name: str) -> Any:
    """Return what an old name stands for, and warn. Python calls this for a name that the module lacks."""
    if name == "__all__":
        # `from module import *` has to bring the old names as well as the present ones.
        old_names = [old.rpartition(".")[2] for old in MOVED if old.rpartition(".")[0] == module.__name__]
        return sorted({*old_names, *(each for each in vars(module) if not each.startswith("_"))})
    if (old := f"{module.__name__}.{name}") not in MOVED:
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}", name=name, obj=module)
    warnings.warn(describe_move(old), DeprecationWarning, stacklevel=2)
    return resolve_name(MOVED[old])
