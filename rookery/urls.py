from django.urls import include, path

from castles.models import AccessLink
from rookery import demo
from rookery.views import (
    castles,
    home,
    host,
    joining,
    links,
    merges,
    notices,
    offline,
    personal_data,
    players,
    status,
)

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", status.health, name="health"),
    path("metrics", status.metrics, name="metrics"),
    path("setup/<str:token>/", host.setup, name="setup"),
    path("host/", host.host, name="host"),
    path("host/logins/", host.logins, name="logins"),
    path("host/logins/<id:player_id>/may-found/", host.set_may_found, name="set_may_found"),
    path("host/castles/", host.castles, name="all_castles"),
    path("host/castles/<slug:slug>/suspension/", host.suspension, name="suspension"),
    path("host/reset/<id:player_id>/", host.reset_link, name="reset_link"),
    path("demo/<slug:username>/", demo.sign_in, name="demo_sign_in"),
    path("join/", joining.enter_code, name="enter_code"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("castles/new/", castles.found, name="found"),
    path("c/<slug:slug>/your-rank/", castles.founder_rank, name="founder_rank"),
    path("c/<slug:slug>/close/", castles.close_or_delete, name="close_castle"),
    path("c/<slug:slug>/members/new/", castles.add_player, name="add_player"),
    path("c/<slug:slug>/merge/", merges.merges, name="merges"),
    path("c/<slug:slug>/merge/<id:merge_id>/undo/", merges.undo, name="undo_merge"),
    path("merges/<id:merge_id>/", merges.answer, name="answer_merge"),
    path("notices/", notices.notices, name="notices"),
    path("players/<id:player_id>/take-back/", links.take_back_ward, name="take_back_ward"),
    path("players/<id:player_id>/", players.player_page, name="player"),
    path("players/<id:player_id>/head-to-head/", players.rivals_page, name="rivals"),
    *(
        path(f"players/<id:player_id>/{kind}-link/", links.issue, {"kind": kind}, name=f"{kind}_link")
        for kind in AccessLink.Kind.values
    ),
    path("players/<id:player_id>/data.json", personal_data.download, name="own_data"),
    path("players/<id:player_id>/erase/", personal_data.erase, name="erase"),
    path("link/<slug:secret>/", links.redeem, name="redeem_link"),
    path("recovery/cancel/", links.cancel_recovery, name="cancel_recovery"),
    path("offline/", offline.page, name="offline"),
    path("manifest.webmanifest", offline.manifest, name="manifest"),
    path("service-worker.js", offline.service_worker, name="service_worker"),
    path("", include("accounts.urls")),
    path("", include("castles.urls")),
    path("", include("ratings.urls")),
    path("", include("games.urls")),
    path("", include("nights.urls")),
    path("", include("transfers.urls")),
    path("", include("comparisons.urls")),
    path("api/v1/", include("rookery.api.urls")),
]

handler404 = status.not_found
handler500 = status.server_error
