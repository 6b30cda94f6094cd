from django.contrib.auth.decorators import login_not_required
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from ratings import views
from ratings.online import views as online

open_page = login_not_required(require_safe(render))

urlpatterns = [
    path("about/rating/", open_page, {"template_name": "ratings/about_rating.html"}, name="about_rating"),
    path("about/privacy/", open_page, {"template_name": "ratings/about_privacy.html"}, name="about_privacy"),
    path("c/<slug:slug>/", views.members, name="castle"),
    path("players/<id:player_id>/level/", views.level, name="level"),
    path("lichess/", online.go_to_lichess, name="go_to_lichess"),
    path("lichess/back/", online.back_from_lichess, name="back_from_lichess"),
    path(
        "levels/<id:request_id>/approve/",
        views.answer_level_request,
        {"approve": True},
        name="approve_level",
    ),
    path(
        "levels/<id:request_id>/decline/",
        views.answer_level_request,
        {"approve": False},
        name="decline_level",
    ),
]
