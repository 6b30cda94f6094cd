"""Routes for tournaments: members' pages, settings, entries and the desk."""

from django.urls import URLPattern, URLResolver, include, path

from tournaments.views import (
    desk,
    drafts,
    entries,
    exports,
    federation_ids,
    overview,
    printouts,
    results,
    sections,
    settings,
)

tournament_patterns = [
    path("", overview.tournament_page, name="tournament"),
    path("settings/", settings.change_tournament, name="tournament_settings"),
    path("copy/", settings.copy_tournament, name="copy_tournament"),
    path("delete/", settings.delete_tournament, name="delete_tournament"),
    path("sections/new/", settings.new_section, name="new_section"),
]

round_patterns = [
    path("", sections.round_page, name="round"),
    path("print/", printouts.print_round, {"sheet": "pairings"}, name="print_pairings"),
    path("print/by-name/", printouts.print_round, {"sheet": "names"}, name="print_pairings_by_name"),
    path("print/slips/", printouts.print_round, {"sheet": "slips"}, name="print_slips"),
    path("desk/", desk.desk, name="round_desk"),
    path("pair/", drafts.pair, name="pair_round"),
    path("change/", drafts.change_draft, name="change_draft"),
    path("cancel/", drafts.cancel_draft, name="cancel_draft"),
    path("publish/", drafts.publish, name="publish_round"),
    path("take-back/", drafts.take_back, name="take_back_round"),
    path("why/", drafts.explain, name="explain_round"),
    path("accept-reports/", results.accept_reports, name="accept_round_reports"),
    path("boards/new/", results.add_board, name="add_board"),
    path("byes/<id:entrant_id>/", results.bye, name="set_bye"),
]

section_patterns: list[URLPattern | URLResolver] = [
    path("", sections.section_page, name="section"),
    path("print/", printouts.print_standings, name="print_standings"),
    path("crosstable/", sections.crosstable_page, name="crosstable"),
    path("crosstable/print/", printouts.print_crosstable, name="print_crosstable"),
    path("settings/", settings.change_section, name="section_settings"),
    path("desk/", desk.desk, name="section_desk"),
    path("entrants/", entries.entrants, name="section_entrants"),
    path("exports/", exports.exports, name="section_exports"),
    path("exports/<slug:kind>/", exports.download, name="export_section"),
    path("enter/<id:player_id>/", entries.enter, name="enter_section"),
    path("rounds/<id:number>/", include(round_patterns)),
]

urlpatterns = [
    path("c/<slug:slug>/tournaments/", overview.tournament_list, name="tournaments"),
    path("c/<slug:slug>/tournaments/new/", settings.new_tournament, name="new_tournament"),
    path("tournaments/<id:tournament_id>/", include(tournament_patterns)),
    path("sections/<id:section_id>/", include(section_patterns)),
    path("entrants/<id:entrant_id>/", sections.entrant_page, name="entrant"),
    path("entrants/<id:entrant_id>/entry/", entries.entry, name="entry"),
    path("entrants/<id:entrant_id>/withdraw/", entries.withdraw, name="withdraw_entrant"),
    path("players/<id:player_id>/federation-ids/", federation_ids.federation_ids, name="federation_ids"),
    path("boards/<id:pairing_id>/", results.board, name="tournament_board"),
    path("games/<id:game_id>/tournament/", overview.game_tournament, name="game_tournament"),
]
