"""Routes for the lobby, the desk and a Castle's insights."""

from django.urls import include, path

from nights.views import desk, insights, keep_apart, lobby

night_patterns = [
    path("", lobby.lobby, name="lobby"),
    path("boards/", lobby.room_page, name="night_boards"),
    path("recap/", lobby.recap_page, name="recap"),
    path("players/<id:player_id>/", lobby.set_state, name="set_state"),
    path("players/<id:player_id>/opponent-not-here/", lobby.opponent_not_here, name="opponent_not_here"),
    path("games/<id:game_id>/start/", lobby.start_tournament_game, name="start_tournament_game"),
    path("desk/", desk.desk, name="desk"),
    path("pair/", desk.pair, name="pair"),
    path("pair-by-hand/", desk.rearrange, {"swaps": False}, name="pair_by_hand"),
    path("swap/", desk.rearrange, {"swaps": True}, name="swap"),
    path("settings/", desk.night_settings, name="night_settings"),
    path("check-in/", desk.check_in, name="check_in"),
    path("sheet/", desk.sheet, name="sheet"),
    path("close/", desk.close, name="close_night"),
]

urlpatterns = [
    path("c/<slug:slug>/open-night/", desk.open_night, name="open_night"),
    path("c/<slug:slug>/keep-apart/", keep_apart.keep_apart_page, name="keep_apart"),
    path(
        "c/<slug:slug>/keep-apart/<id:pair_id>/stop/",
        keep_apart.remove_pair,
        name="stop_keeping_apart",
    ),
    path("c/<slug:slug>/insights/", insights.insights, name="insights"),
    path("nights/<id:night_id>/", include(night_patterns)),
]
