"""Routes for prediction quality, a player's other numbers, calibration and the calculators."""

from django.urls import path

from comparisons import views

urlpatterns = [
    path("c/<slug:slug>/quality/", views.quality, name="quality"),
    path("players/<id:player_id>/numbers/", views.numbers, name="own_numbers"),
    path("host/calibration/", views.calibration, name="calibration"),
    path("calculators/", views.calculators, name="calculators"),
]
