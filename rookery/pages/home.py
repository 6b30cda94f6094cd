"""The home page: what waits for the viewer, tonight's club nights, and the summary of `home_summary.py`."""

from datetime import timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.functional import SimpleLazyObject
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import get_viewer
from accounts.host import has_host
from accounts.models import Player
from castles.access import get_family_ids, get_organized_castles, list_family_memberships
from castles.change_stamps import list_own_subjects, make_rating_subject
from castles.models import Castle, Membership
from core.hashing import make_digest
from core.live_pages import is_poll, lacks_urgent_part, render_live_page, render_urgent_part
from core.queries import fetch_rare_rows
from games.inbox import get_games_to_witness, get_open_games, get_rulings_to_accept
from games.models import Game, Status
from games.permissions import match_own_games
from games.player_history import build_history_lines
from games.views.seats import Seat, find_repeats_lazily
from nights.access import get_known_nights
from nights.board_calls import list_board_calls
from nights.missing_results import list_recent_nights_missing_results
from nights.models import Night, Screen
from nights.own_places import Place, list_places
from nights.recaps import get_nights_to_recap
from nights.tournament_boards import OwnBoards, list_own_boards
from nights.views.applicants import list_membership_refusals
from people.merges import get_merges_to_answer
from rookery import demo
from rookery.pages.home_summary import build_summary, is_summary_kept, is_summary_shown
from rookery.pages.navigation import count_inbox
from tournaments.home_lines import list_home_lines

_REFUSAL_SHOWN_FOR = timedelta(days=3)
_ROUND_LASTS = timedelta(hours=6)
_RECENT_GAMES = 5
_GAMES_TO_WITNESS = 10
_BOARDS_A_SECOND, _LONGEST_WAIT_SECONDS = 2, 60


class _Part(NamedTuple):
    """One part of the page: its template variables, and what it adds to the page's version."""

    context: dict[str, Any]
    shown: object


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    viewer = get_viewer(request)
    if viewer is None:
        if is_poll(request):
            return HttpResponseClientRefresh()
        demonstrated = (
            {"cast": demo.CAST, "screen": Screen.objects.order_by("pk").first()} if settings.DEMO else {}
        )
        return render(request, "rookery/welcome.html", {**demonstrated, "has_host": has_host()})
    open_games = {game.pk: game for game in fetch_rare_rows(get_open_games(viewer))}
    own_boards = list_own_boards(viewer, open_games)
    urgent = [seat.game.pk for seat in own_boards.seats]
    if urgent and lacks_urgent_part(request, urgent):
        return _render_boards_alone(request, viewer, own_boards, urgent)
    seats = [Seat.of(viewer, game) for game in open_games.values()]
    games, nights = _list_games(viewer, seats, own_boards), _list_nights(request, viewer, open_games)
    castles, tournaments = _list_castles(viewer), list_home_lines(viewer)
    watched = [*list_own_subjects(viewer), make_rating_subject(viewer.pk)]
    watched += [each for card in nights.context["night_cards"] for each in card["watched"]]
    places = [place for card in nights.context["night_cards"] for place in card["places"]]
    calls = list_board_calls(viewer, places, own_boards)
    context = games.context | nights.context | castles.context
    context |= {"tournament_lines": tournaments, "board_calls": calls}
    context["awaits_board"] = any(line.awaits_board for line in tournaments)
    if context["has_castle"]:
        context |= _plan_summary(request, viewer, context, open_games)
    shown = games.shown, nights.shown, castles.shown, tournaments, calls
    return render_live_page(request, "rookery/home.html", context, shown, watched, urgent)


def _render_boards_alone(
    request: HttpRequest, viewer: Player, own_boards: OwnBoards, urgent: list[int]
) -> HttpResponse:
    """Render only the boards, and have the rest of the page follow later, lowest board number first.

    A published round redraws every phone at once, and the rest takes three times as long to draw.
    """
    context = {"own_boards": own_boards, "only_boards": True, "keeps_navigation": True}
    context["board_calls"] = list_board_calls(viewer, [], own_boards)
    first_board, _seat = own_boards.to_play[0]
    wait = min(first_board.number // _BOARDS_A_SECOND, _LONGEST_WAIT_SECONDS)
    return render_urgent_part(request, "rookery/home.html", context, urgent, list_own_subjects(viewer), wait)


def _plan_summary(
    request: HttpRequest, viewer: Player, context: dict[str, Any], open_games: dict[int, Game]
) -> dict[str, Any]:
    """Return the summary's variables. It is no part of the version, and is read only if it is drawn."""
    games = [*open_games.values(), *(line.game for line in context["recent"] if line.game)]
    is_busy = (
        # No rating stands beside a pairing, or beside a result that is still to be confirmed.
        bool(context["own_boards"].to_play or context["to_answer"])
        or any(card["has_lobby"] for card in context["night_cards"])
        or any(game.panel_id and game.days_ahead == 0 for game in games)
        or (not is_poll(request) and bool(context["tournament_lines"]) and _has_ward_played_a_round(viewer))
    )
    if not is_summary_shown(request, is_busy=is_busy):
        return {}
    digest = make_digest([(line.played_at, line.score, line.effect) for line in context["recent"]])[:16]
    open_nights = [card["night"] for card in context["night_cards"]]
    return {
        "summary_digest": digest,
        "keeps_summary": is_summary_kept(request, digest),
        "summary": SimpleLazyObject(lambda: build_summary(viewer, open_nights)),
    }


def _has_ward_played_a_round(viewer: Player) -> bool:
    """Return whether a guardian's family has had a tournament game lately. Wards' games are not on Home."""
    if len(get_family_ids(viewer)) == 1:
        return False
    lately = Game.objects.filter(match_own_games(viewer), played_at__gt=timezone.now() - _ROUND_LASTS)
    return lately.filter(panel__isnull=False, status=Status.CONFIRMED).exists()


def _list_nights(request: HttpRequest, viewer: Player, open_games: dict[int, Game]) -> _Part:
    nights = [night for night in get_known_nights(viewer).filter(closed_at=None) if night.is_open]
    organized = get_organized_castles(viewer)
    cards = [
        _build_night_card(night, list_places(viewer, night, open_games, is_poll=is_poll(request)), organized)
        for night in nights
    ]
    are_open = {(night.castle, night.discipline) for night in nights}
    to_open = [
        (castle, discipline)
        for castle in organized
        for discipline in castle.disciplines
        if not castle.is_closed and (castle, discipline) not in are_open
    ]
    recaps = list(get_nights_to_recap(viewer))
    unfinished = list_recent_nights_missing_results(viewer)
    context = {
        "night_cards": cards,
        "is_at_a_night": any(card["is_attended"] for card in cards),
        "to_open": to_open,
        "recaps": recaps,
        "nights_missing_results": unfinished,
    }
    shown = [(card["night"].shown, [place.shown for place in card["places"]]) for card in cards]
    missing = [(night.pk, getattr(night, "missing_results", 0)) for night in unfinished]
    return _Part(context, (shown, to_open, recaps, missing))


def _build_night_card(night: Night, places: list[Place], organized: list[Castle]) -> dict[str, Any]:
    return {
        "night": night,
        "places": places,
        "watched": [each for place in places for each in place.watched],
        "runs": night.castle in organized,
        "is_attended": any(place.is_here for place in places),
        # Someone who has left may still have a result to give.
        "has_lobby": any(place.is_here or place.to_report or place.called_off for place in places),
    }


def _list_castles(viewer: Player) -> _Part:
    """Return where the viewer and those they look after stand with their Castles."""
    places = list_family_memberships(viewer)
    refusals = list_membership_refusals(viewer, is_seen=False, at__gt=timezone.now() - _REFUSAL_SHOWN_FOR)
    admitted = [each for each in places if each.status == Membership.Status.ADMITTED]
    context = {
        "wards": viewer.wards.order_by("pk"),
        "asked": [each for each in places if each.status == Membership.Status.ASKED],
        "refusals": refusals,
        "has_castle": bool(admitted),
        "closed_castles": list(dict.fromkeys(each.castle for each in admitted if each.castle.is_closed)),
        "can_add": any(not each.castle.is_closed for each in admitted),
    }
    shown = [(each.pk, each.status, each.role, each.castle.is_closed) for each in places]
    return _Part(context, (shown, [each.pk for each in refusals]))


def _list_games(viewer: Player, seats: list[Seat], own_boards: OwnBoards) -> _Part:
    on_boards = {seat.game.pk for seat in own_boards.seats}
    # These are not watched, or one report would redraw every member's page. They show within 90 seconds.
    to_witness = [Seat.of(viewer, game) for game in get_games_to_witness(viewer)[:_GAMES_TO_WITNESS]]
    decided = (
        Game.objects.of(viewer).filter(status=Status.CONFIRMED).select_related("first", "second", "castle")
    )
    recent = build_history_lines(viewer, viewer, decided.newest_first()[:_RECENT_GAMES])
    counts = {"to_accept": get_rulings_to_accept(viewer).count(), "to_rule": count_inbox(viewer)}
    merges = fetch_rare_rows(get_merges_to_answer(viewer))
    to_answer = [seat for seat in seats if seat.to_answer and not seat.own and seat.game.pk not in on_boards]
    context = {
        "merges": merges,
        "likely_repeats": find_repeats_lazily(seats + to_witness + own_boards.seats),
        "own_boards": own_boards,
        "has_tasks": bool(to_answer or own_boards.to_play or any(counts.values())),
        "to_answer": to_answer,
        "to_wait_for": [seat for seat in seats if seat.own or not seat.to_answer],
        "to_witness": to_witness,
        "recent": recent,
        **counts,
    }
    shown = (
        [(claim.pk, seat.game.open_since) for seat in seats + to_witness for claim in seat.game.claims],
        [(line.played_at, line.score, line.counting, line.effect) for line in recent],
        counts,
        merges,
        own_boards.shown,
    )
    return _Part(context, shown)
