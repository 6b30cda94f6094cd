"""Adding a game in three taps: add, opponent, result."""

import secrets
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.web import actor_of, page_of, posted
from castles.access import castle_for_member, castles_of, discipline_at, is_organizer, members_of
from castles.models import Castle
from games.adding import SameGameOrRematchError, add_game, board_awaiting
from games.forms import NewGameForm, OthersGameForm, OwnGameForm
from games.history import would_repeat
from games.models import Game
from games.views.words import say_where_it_stands
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.handicaps import Suggester, odds_in_words

_RECENT_OPPONENTS = 4
# A list this short is taken in at a glance.
_SHORT_LIST = 8


def choose_opponent(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    actor = actor_of(request)
    castles = list(castles_of(actor))
    if not castles and not slug:
        return redirect("castles")
    games = Game.objects.of(actor).filter(castle__in=castles).newest_first()
    last_game = games.first()
    castle = castle_for_member(actor, slug) if slug else last_game.castle if last_game else castles[0]
    discipline = discipline_at(
        castle, request.GET.get("discipline") or (last_game.discipline if last_game else None)
    )
    opponents = members_of(castle, request.GET.get("q", "")).exclude(pk=actor.pk)
    page = page_of(request, opponents)
    recent: list[Player] = []
    if page.number == 1 and page.paginator.count > _SHORT_LIST:
        met = [
            player
            for pair in games.filter(castle=castle).values_list("first", "second")[:20]
            for player in pair
        ]
        recent = sorted(opponents.filter(pk__in=met), key=lambda each: met.index(each.pk))[:_RECENT_OPPONENTS]
    context = {
        "castle": castle,
        "castles": castles,
        "discipline": discipline,
        "page": page,
        "recent": recent,
        "searchable": page.paginator.count > _SHORT_LIST or "q" in request.GET,
        "is_organizer": is_organizer(actor, castle),
    }
    return render(request, "games/choose_opponent.html", context)


def add_own_game(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_member(actor, slug)
    opponent = get_object_or_404(members_of(castle), pk=player_id)
    description = DESCRIPTIONS[discipline_at(castle, request.GET.get("discipline"))]
    board_size = next(
        (size for size in description.board_sizes if str(size) == request.GET.get("board")), None
    )
    suggester = Suggester(castle, description.name, [actor, opponent], board_size)
    first, _second, odds = (
        (actor, opponent, suggester.even) if "even" in request.GET else suggester.suggest(actor, opponent)
    )
    board = board_awaiting(castle, description.name, actor, opponent)
    if board and description.handicaps and not {"even", "board"} & request.GET.keys():
        first, odds = board.first, board.terms.odds
    colour = "" if description.is_even(odds) else "first" if first == actor else "second"
    form = OwnGameForm(
        posted(request), description, odds, initial={"key": secrets.token_hex(16), "colour": colour}
    )
    if form.is_valid():
        arguments = form.arguments_for(actor, opponent) | {"discipline": description.name}
        if done := _add(request, castle, form, arguments, "home"):
            return done
    context = {
        "castle": castle,
        "description": description,
        "opponent": opponent,
        "form": form,
        "board_size": odds.board_size,
        "suggestion": colour and odds_in_words(description, odds, first),
        "is_friendly": description.is_small(odds) and not castle.rates_small_boards,
        "would_repeat": would_repeat(actor, opponent, description.name, timezone.now()),
    }
    return render(request, "games/add_own.html", context)


def add_others_game(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_member(actor, slug)
    discipline = discipline_at(castle, request.GET.get("discipline"))
    form = OthersGameForm(
        posted(request), castle, DESCRIPTIONS[discipline], initial={"key": secrets.token_hex(16)}
    )
    if form.is_valid():
        arguments = form.arguments() | {"discipline": discipline}
        if done := _add(request, castle, form, arguments, request.get_full_path()):
            return done
    context = {
        "castle": castle,
        "discipline": discipline,
        "form": form,
        "is_organizer": is_organizer(actor, castle),
    }
    return render(request, "games/add_others.html", context)


def _add(
    request: HttpRequest, castle: Castle, form: NewGameForm, arguments: dict[str, Any], then: str
) -> HttpResponse | None:
    try:
        game = add_game(actor=actor_of(request), castle=castle, **arguments)
    except SameGameOrRematchError as question:
        skipped = "csrfmiddlewaretoken", "same_as", "rematch_of"
        sent = [(name, value) for name, value in request.POST.items() if name not in skipped]
        return render(request, "games/same_or_rematch.html", {"games": question.games, "sent": sent})
    except (ValidationError, PermissionDenied) as error:
        if getattr(error, "code", None) == "reason_needed":
            messages.warning(
                request, _("That game is confirmed with other terms. If yours are right, correct it.")
            )
            return redirect("change_game", arguments["same_as"])
        form.add_error(None, error if isinstance(error, ValidationError) else str(error))
        return None
    say_where_it_stands(request, game, _("Saved."))
    return redirect(then)
