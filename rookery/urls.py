from django.urls import include, path

from rookery import demo
from rookery.views import home, host, joining, players, status

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", status.health, name="health"),
    path("setup/<str:token>/", host.setup, name="setup"),
    path("host/", host.host, name="host"),
    path("host/reset/<id:player_id>/", host.reset_link, name="reset_link"),
    path("demo/<slug:username>/", demo.sign_in, name="demo_sign_in"),
    path("join/", joining.enter_code, name="enter_code"),
    path("join/<slug:code>/", joining.join, name="join"),
    path("players/<id:player_id>/", players.player_page, name="player"),
    path("players/<id:player_id>/head-to-head/", players.rivals_page, name="rivals"),
    path("", include("accounts.urls")),
    path("", include("castles.urls")),
    path("", include("ratings.urls")),
    path("", include("games.urls")),
    path("api/v1/", include("rookery.api.urls")),
]

handler404 = status.not_found
