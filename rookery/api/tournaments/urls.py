"""The routes of tournaments under /api/v1/."""

from django.urls import URLPattern, URLResolver, include, path

from rookery.api.tournaments import (
    boards,
    drafts,
    entrants,
    exports,
    own_boards,
    played,
    rounds,
    sections,
    standings,
    systems,
    tournaments,
)

round_patterns = [
    path("", rounds.OneRound.as_view(), name="round"),
    path("pair/", drafts.Pair.as_view(), name="pair_round"),
    path("draft/", drafts.Draft.as_view(), name="draft"),
    path("draft/fix/", drafts.Fix.as_view(), name="fix_pair"),
    path("draft/swap/", drafts.Swap.as_view(), name="swap_entrants"),
    path("draft/forbid/", drafts.Forbid.as_view(), name="forbid_pair"),
    path("explanation/", drafts.Explanation.as_view(), name="explain_round"),
    path("publish/", rounds.Publish.as_view(), name="publish_round"),
    path("take-back/", rounds.TakeBack.as_view(), name="take_back_round"),
    path("accept-reports/", rounds.AcceptReports.as_view(), name="accept_round_reports"),
    path("boards/", boards.Boards.as_view(), name="add_board"),
    path("byes/<id:entrant_id>/", boards.Bye.as_view(), name="set_bye"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("tournament-systems/", systems.Systems.as_view(), name="tournament_systems"),
    path("castles/<slug:slug>/tournaments/", tournaments.Tournaments.as_view(), name="tournaments"),
    path("tournaments/<id:tournament_id>/", tournaments.OneTournament.as_view(), name="tournament"),
    path("tournaments/<id:tournament_id>/copy/", tournaments.Copy.as_view(), name="copy_tournament"),
    path("tournaments/<id:tournament_id>/sections/", sections.Sections.as_view(), name="sections"),
    path("sections/<id:section_id>/", sections.OneSection.as_view(), name="section"),
    path("sections/<id:section_id>/entrants/", entrants.Entrants.as_view(), name="entrants"),
    path("sections/<id:section_id>/standings/", standings.Standings.as_view(), name="standings"),
    path("sections/<id:section_id>/exports/", exports.SectionExports.as_view(), name="section_exports"),
    path(
        "sections/<id:section_id>/exports/<slug:kind>/",
        exports.SectionExport.as_view(),
        name="export_section",
    ),
    path("sections/<id:section_id>/rounds/<id:number>/", include(round_patterns)),
    path("entrants/<id:entrant_id>/", entrants.OneEntrant.as_view(), name="entrant"),
    path("entrants/<id:entrant_id>/withdraw/", entrants.Withdraw.as_view(), name="withdraw_entrant"),
    path("entrants/<id:entrant_id>/absences/<id:number>/", entrants.Absence.as_view(), name="absence"),
    path("entrants/<id:entrant_id>/card/", standings.Card.as_view(), name="card"),
    path("boards/<id:pairing_id>/", boards.OneBoard.as_view(), name="tournament_board"),
    path("boards/<id:pairing_id>/outcome/", boards.BoardOutcome.as_view(), name="board_outcome"),
    path(
        "players/<id:player_id>/tournaments/", played.PlayedTournaments.as_view(), name="player_tournaments"
    ),
    path("players/<id:player_id>/federation-ids/", exports.FederationIds.as_view(), name="federation_ids"),
    path("me/boards/", own_boards.OwnBoards.as_view(), name="own_boards"),
    path(
        "nights/<id:night_id>/games/<id:game_id>/start/",
        own_boards.StartGame.as_view(),
        name="start_tournament_game",
    ),
]
