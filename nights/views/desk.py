"""The organizer's pages for a night: the desk, pairing, settings, check-in, the printed sheet and closing."""

from functools import partial

from django.contrib import messages
from django.db import transaction
from django.db.models import Case, Exists, OuterRef, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts.access import get_actor
from accounts.models import Player
from castles.access import annotate_namesakes, get_applicants, get_castle_as_organizer, get_members
from castles.change_stamps import list_own_subjects
from castles.disciplines import pick_discipline
from castles.forms import NewPlayerForm, TwoPlayersForm
from castles.membership import add_player
from core.form_guard import list_initial_facts, require_fresh, stamp_facts
from core.forms import get_posted_data, render_form_page, show_errors_as_messages, show_errors_on
from core.http import parse_ids, redirect_back
from core.live_pages import render_live_page
from core.pagination import paginate
from games.models import Status
from games.permissions import match_own_games, may_accept_report
from nights import attendance, call_offs, open_and_close, pairing
from nights.access import get_night_as_organizer
from nights.forms import NightForm
from nights.locks import lock_evening
from nights.models import Night, State
from nights.night_games import get_unfinished_games
from nights.night_settings import change_night
from nights.room import Room
from nights.shared_rooms import read_and_share_room
from ratings.forms import make_level_field
from ratings.level_names import UNKNOWN, prefetch_declared_ranks
from ratings.starting_levels import choose_level

# In a full room, dozens of games wait for their second report at once, and would bury the rest of the desk.
_MOST_CASES = 6


@require_POST
def open_night(request: HttpRequest, slug: str) -> HttpResponse:
    actor = get_actor(request)
    castle = get_castle_as_organizer(actor, slug)
    discipline = pick_discipline(castle, request.POST.get("discipline"))
    with show_errors_as_messages(request):
        return redirect(
            "desk", open_and_close.open_night(actor=actor, castle=castle, discipline=discipline).pk
        )
    return redirect("home")


def desk(request: HttpRequest, night_id: int) -> HttpResponse:
    """Show the organizer's live page: the room, the applicants, and the games that they may rule on."""
    actor = get_actor(request)
    night = get_night_as_organizer(actor, night_id)
    room = read_and_share_room(night)
    is_here = Exists(night.attendance.filter(player=OuterRef("player")))
    applicants = list(
        prefetch_declared_ranks(annotate_namesakes(get_applicants(actor)))
        .filter(castle=night.castle)
        .annotate(is_here=is_here)
    )
    reported = get_unfinished_games(night).exclude(status=Status.UNREPORTED)
    disputes_first = Case(When(status=Status.DISPUTED, then=0), default=1)
    to_rule_on = reported.exclude(match_own_games(actor)).order_by(disputes_first, "pk")
    cases = list(to_rule_on[:_MOST_CASES])
    context = {
        "night": night,
        "room": room,
        "applicants": applicants,
        "cases": cases,
        "more_cases": to_rule_on.count() - len(cases),
        "tab": "desk",
        "is_organizer": True,
        "pairing_stamp": stamp_facts(_list_pairing_facts(room)),
        "is_stuck": partial(pairing.is_pairing_stuck, room),
    }
    shown = (
        room.version,
        [(each.pk, each.is_here) for each in applicants],
        [claim.pk for game in cases for claim in game.claims],
    )
    return render_live_page(request, "nights/desk.html", context, shown, list_own_subjects(actor))


@require_POST
def pair(request: HttpRequest, night_id: int) -> HttpResponse:
    actor = get_actor(request)
    night = get_night_as_organizer(actor, night_id)
    with show_errors_as_messages(request):
        boards = len(
            pairing.pair_waiting(
                actor=actor, night=night, check=lambda room: require_fresh(request, _list_pairing_facts(room))
            )
        )
        messages.success(request, ngettext("%d board paired.", "%d boards paired.", boards) % boards)
    return redirect("desk", night_id)


def _list_pairing_facts(room: Room) -> list[str]:
    """Return what the Pair button would do, as facts for `require_fresh`.

    Who is waiting is left out: it changes all the time, and is no reason to ask the organizer again.
    """
    night = room.night
    if night.mode == Night.Mode.CONTINUOUS:
        return [_("People are paired continuously.")]
    if room.starts_new_round:
        return [_("Pairing now starts round %(round)d.") % {"round": night.round + 1}]
    return [_("Round %(round)d has been paired, and is being played.") % {"round": night.round}]


def _describe_seating(room: Room, player: Player) -> str:
    if board := room.board_of(player):
        names = {"name": player, "number": board.number, "game": board.game}
        return _("%(name)s is at board %(number)d: %(game)s.") % names
    return _("%(name)s is not at a board.") % {"name": player}


def rearrange(request: HttpRequest, night_id: int, swaps: bool) -> HttpResponse:
    """Pair two players by hand or, with `swaps`, swap them."""
    actor = get_actor(request)
    night = get_night_as_organizer(actor, night_id)
    room = Room(night)
    present = Player.objects.filter(pk__in=[each.player.pk for each in room.present]).order_by("search_name")
    form = TwoPlayersForm(
        get_posted_data(request),
        present,
        (_("Swap"), _("With")) if swaps else (_(night.description.sides[0]), _(night.description.sides[1])),
    )
    if form.is_valid():
        with show_errors_on(form), transaction.atomic():
            room = call_offs.lock_room(night)
            require_fresh(request, [_describe_seating(room, each) for each in form.cleaned_data.values()])
            (pairing.swap_players if swaps else pairing.pair_by_hand)(
                actor=actor, night=night, **form.cleaned_data
            )
            return redirect("desk", night_id)
    if swaps:
        title, intro = (
            _("Swap two players"),
            _("Each takes the other's place, at a board or among those waiting."),
        )
    else:
        title, intro = _("Pair by hand"), _("Whoever they are playing now goes back to waiting.")
    if night.with_handicaps:
        intro += " " + _("Where there is a handicap, it decides who moves first.")
    # The page cannot know which two will be chosen, so it records where everyone is.
    shown = stamp_facts(_describe_seating(room, each.player) for each in room.present)
    return render_form_page(request, form, title=title, button=title, intro=intro, shown=shown)


def night_settings(request: HttpRequest, night_id: int) -> HttpResponse:
    actor = get_actor(request)
    night = get_night_as_organizer(actor, night_id)
    form = NightForm(get_posted_data(request), night)
    if form.is_valid():
        with show_errors_on(form), transaction.atomic():
            lock_evening(night)
            require_fresh(request, list_initial_facts(NightForm(None, night)))
            change_night(actor=actor, night=night, **form.cleaned_data)
            return redirect("desk", night_id)
    return render_form_page(
        request,
        form,
        title=_("How to pair"),
        button=_("Save"),
        intro=_("The next night starts the same way."),
        shown=stamp_facts(list_initial_facts(form)),
    )


def check_in(request: HttpRequest, night_id: int) -> HttpResponse:
    """Let an organizer check in members who have no phone, or add a new player and check them in."""
    actor = get_actor(request)
    night = get_night_as_organizer(actor, night_id)
    form = NewPlayerForm(get_posted_data(request), night.castle)
    form.fields["name"].label = _("Someone new")
    form.fields["level"] = make_level_field(
        night.discipline, _("Their level"), required=night.description.has_ranks
    )
    if form.is_valid():
        with show_errors_on(form), transaction.atomic():
            added = add_player(actor=actor, castle=night.castle, name=form.cleaned_data["name"]).player
            if form.cleaned_data["level"] not in ("", UNKNOWN):
                choose_level(
                    actor=actor, player=added, discipline=night.discipline, level=form.cleaned_data["level"]
                )
            attendance.set_attendance(actor=actor, night=night, player=added, state=State.READY)
            messages.success(request, _("%(name)s is checked in.") % {"name": added})
            return redirect_back(request, request.path)
    here = night.attendance.exclude(state=State.LEFT).values("player")
    absent = get_members(night.castle, request.GET.get("q", "")).exclude(pk__in=here)
    return render(
        request, "nights/check_in.html", {"night": night, "form": form, "page": paginate(request, absent)}
    )


def sheet(request: HttpRequest, night_id: int) -> HttpResponse:
    """Show the pairings and blank rows for results, to be printed."""
    night = get_night_as_organizer(get_actor(request), night_id)
    return render(
        request, "nights/sheet.html", {"night": night, "room": Room(night), "blank_rows": range(10)}
    )


def close(request: HttpRequest, night_id: int) -> HttpResponse:
    """List the unfinished games. On POST, close the night and uphold the reports that were ticked."""
    actor = get_actor(request)
    night = get_night_as_organizer(actor, night_id)
    if request.method == "POST":
        claims = parse_ids(request.POST.getlist("claim"))
        accepted = open_and_close.close_night(actor=actor, night=night, claims=claims)
        count = ngettext("%d report accepted.", "%d reports accepted.", accepted) % accepted
        closed = _("The night is closed.")
        messages.success(request, f"{closed} {count}" if accepted else closed)
        return redirect("recap", night_id)
    games = list(get_unfinished_games(night))
    one_sided = [game for game in games if may_accept_report(actor, game)]
    context = {
        "night": night,
        "one_sided": one_sided,
        "others": [game for game in games if game not in one_sided],
    }
    return render(request, "nights/close.html", context)
