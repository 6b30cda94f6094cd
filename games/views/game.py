"""A game's page, and the buttons on it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import Player
from accounts.tokens import digest
from accounts.web import actor_of, form_page, go_back, posted, refusals_as_messages, refusals_on
from games import reporting, rulings
from games.access import game_for, is_involved, may_rule, side_to_speak_for, with_readable_record
from games.forms import ChangeForm, ClaimForm, RefereeForm, ResultForm
from games.history import counting_of, likely_repeats
from games.models import Game
from games.terms import Changes
from games.views.seats import Seat
from games.views.words import say_where_it_stands
from ratings.visibility import rated_games

F = TypeVar("F", bound=Form)


def game_page(request: HttpRequest, game_id: int) -> HttpResponse:
    viewer = actor_of(request)
    game = game_for(viewer, game_id)
    rated = rated_games(viewer, [game.pk]).get(game.pk) if game.is_for_rating else None
    can_rule = may_rule(viewer, game)
    context = {
        "game": game,
        "likely_repeats": likely_repeats([game]),
        "may_rule": can_rule,
        "seat": None if can_rule else Seat.of(viewer, game),
        "counting": counting_of(game, rated),
        "effects": [
            (each, rated.effects[each.pk]) for each in game.players if rated and each.pk in rated.effects
        ],
        "record": game.record.with_people() if with_readable_record(viewer, [game]) else None,
    }
    return render(request, "games/game.html", context)


def change(request: HttpRequest, game_id: int) -> HttpResponse:
    """An organizer's correction, or a player's full report or request for one."""
    actor = actor_of(request)
    game = game_for(actor, game_id)
    if not (can_rule := may_rule(actor, game)):
        side_to_speak_for(actor, game)
    form = ChangeForm(
        posted(request),
        game,
        may_replace_players=can_rule or game.is_decided,
        needs_reason=can_rule and game.is_decided,
        with_odds=can_rule or is_involved(actor, game),
    )
    if form.is_valid():
        with refusals_on(form):
            make = rulings.rule if can_rule else reporting.report
            make(actor=actor, game=game, changes=form.changes(), reason=form.cleaned_data["reason"])
            say_where_it_stands(request, game, _("Saved."))
            return redirect(game)
    return render(request, "games/change.html", {"game": game, "form": form, "may_rule": can_rule})


def referee(request: HttpRequest, game_id: int) -> HttpResponse:
    actor = actor_of(request)
    game = game_for(actor, game_id)
    side_to_speak_for(actor, game)
    form = RefereeForm(posted(request), game, actor)
    if form.is_valid():
        with refusals_on(form):
            reporting.name_referee(actor=actor, game=game, **form.cleaned_data)
            return redirect(game)
    intro = _(
        "When no organizer can rule, any member from outside the game can, once both players name them."
    )
    return form_page(request, form, title=_("Name a referee"), button=_("Name them"), intro=intro, back=game)


def button(press: Callable[[Player, Game, Any], None]) -> Callable[[HttpRequest, int], HttpResponse]:
    """A view that makes one change, says where the game stands, and goes back."""

    @require_POST
    @wraps(press)
    def view(request: HttpRequest, game_id: int) -> HttpResponse:
        actor = actor_of(request)
        game = game_for(actor, game_id)
        with refusals_as_messages(request):
            press(actor, game, request.POST)
            say_where_it_stands(request, game)
        return go_back(request, game)

    return view


def _valid(form: F) -> F:
    if not form.is_valid():
        raise ValidationError(_("That button is out of date. Look at the game again."))
    return form


@button
def report(actor: Player, game: Game, data: Any) -> None:
    form = _valid(ResultForm(data, game))
    key = digest(form.cleaned_data["key"], actor.pk, game.pk) if form.cleaned_data["key"] else None
    reporting.report(actor=actor, game=game, changes=form.changes(), key=key)


@button
def confirm(actor: Player, game: Game, data: Any) -> None:
    reporting.confirm(actor=actor, game=game, claim_id=_valid(ClaimForm(data)).cleaned_data["claim"])


@button
def keep(actor: Player, game: Game, data: Any) -> None:
    """Turn down a request for a correction."""
    if not game.is_decided:
        raise ValidationError(_("This game has no result to keep yet."))
    (rulings.rule if may_rule(actor, game) else reporting.report)(actor=actor, game=game, changes=Changes())


@button
def withdraw(actor: Player, game: Game, data: Any) -> None:
    reporting.withdraw(actor=actor, game=game)


@button
def revive(actor: Player, game: Game, data: Any) -> None:
    reporting.revive(actor=actor, game=game)


@button
def rule(actor: Player, game: Game, data: Any) -> None:
    rulings.rule(actor=actor, game=game, changes=_valid(ResultForm(data, game)).changes())


@button
def uphold(actor: Player, game: Game, data: Any) -> None:
    rulings.uphold(actor=actor, game=game, claim_id=_valid(ClaimForm(data)).cleaned_data["claim"])
