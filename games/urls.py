"""Routes for adding, listing, reporting and ruling on games."""

from django.urls import include, path

from games.views import add, game, lists, slips

game_patterns = [
    path("", game.game_page, name="game"),
    path("change/", game.change, name="change_game"),
    path("referee/", game.referee, name="referee"),
    path("report/", game.report, name="report"),
    path("confirm/", game.confirm, name="confirm"),
    path("keep/", game.keep, name="keep"),
    path("withdraw/", game.withdraw, name="withdraw"),
    path("revive/", game.revive, name="revive"),
    path("rule/", game.rule, name="rule"),
    path("uphold/", game.uphold, name="uphold"),
]

urlpatterns = [
    path("add/", add.choose_opponent, name="add"),
    path("c/<slug:slug>/add/", add.choose_opponent, name="choose_opponent"),
    path("c/<slug:slug>/add/<id:player_id>/", add.add_own_game, name="add_own_game"),
    path("c/<slug:slug>/add/others/", add.add_others_game, name="add_others_game"),
    path("c/<slug:slug>/games/", lists.castle_games, name="castle_games"),
    path("c/<slug:slug>/slips/", slips.enter_slips, name="slips"),
    path("inbox/", lists.inbox, name="inbox"),
    path("games/accept/", lists.accept, name="accept_games"),
    path("games/<id:game_id>/", include(game_patterns)),
]
