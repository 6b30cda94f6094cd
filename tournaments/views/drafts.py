"""The desk's buttons and pages for pairing a round, changing its draft, publishing it and taking it back."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_POST

from accounts.access import get_actor
from accounts.models import Player
from core.form_guard import require_fresh
from core.forms import get_posted_data, show_errors_as_messages, show_errors_on
from core.http import parse_ids
from tournaments import drafts, rounds
from tournaments.access import get_round, require_may_run
from tournaments.entry_forms import TwoEntrantsForm
from tournaments.locks import lock_tournament
from tournaments.models import Round
from tournaments.snapshots import take_snapshot
from tournaments.systems.colours import Colour
from tournaments.views.desk_rows import list_desk_rows, list_draft_facts


def get_round_as_arbiter(request: HttpRequest, section_id: int, number: int) -> tuple[Player, Round]:
    actor = get_actor(request)
    round_ = get_round(actor, section_id, number)
    require_may_run(actor, round_.section.tournament)
    return actor, round_


@require_POST
def pair(request: HttpRequest, section_id: int, number: int) -> HttpResponse:
    """Pair the round, with the ticked entrants absent, or pair the rest of its draft again."""
    actor, round_ = get_round_as_arbiter(request, section_id, number)
    ticked = round_.section.entrants.filter(pk__in=parse_ids(request.POST.getlist("absent")))
    with show_errors_as_messages(request), transaction.atomic():
        absent = None
        if "known_absent" in request.POST:
            lock_tournament(round_.section.tournament, for_arbiters=True)
            # A bye that was asked for after the page was drawn is not among those ticked, and has to stay.
            known = parse_ids(request.POST["known_absent"].split(","))
            unseen = round_.pairings.exclude(first__in=known).values("first")
            absent = [*ticked, *round_.section.entrants.filter(pk__in=unseen)]
        drafts.queue_pairing(
            actor=actor,
            round_=round_,
            absent=absent,
            allow_rematches="rematches" in request.POST,
            redo=absent is None,
        )
        return redirect("section_desk", section_id)
    return redirect("round_desk", section_id, number)


def change_draft(request: HttpRequest, section_id: int, number: int) -> HttpResponse:
    """Swap two entrants, pair them, keep them apart, or give one the bye."""
    actor, round_ = get_round_as_arbiter(request, section_id, number)
    entrants = round_.section.entrants.filter(last_round=None)
    form = TwoEntrantsForm(
        get_posted_data(request),
        entrants,
        (_("Player"), pgettext("label of a second player", "And")),
        round_.section.tournament.castle,
    )
    form.initial = {"first": request.GET.get("entrant")}
    if form.is_valid():
        first, second, change = (
            form.cleaned_data["first"],
            form.cleaned_data["second"],
            request.POST.get("change"),
        )
        with show_errors_on(form):
            if change == "bye":
                drafts.fix_pair(actor=actor, round_=round_, first=first, second=None)
            elif second is None:
                raise ValidationError(_("Choose two different players."))
            elif change == "swap":
                drafts.swap_entrants(actor=actor, round_=round_, first=first, second=second)
            elif change in ("forbid", "allow"):
                drafts.forbid_pair(
                    actor=actor, round_=round_, first=first, second=second, forbidden=change == "forbid"
                )
            else:
                drafts.fix_pair(actor=actor, round_=round_, first=first, second=second)
            return redirect("section_desk", section_id)
    return render(
        request, "tournaments/change_draft.html", {"round": round_, "section": round_.section, "form": form}
    )


@require_POST
def cancel_draft(request: HttpRequest, section_id: int, number: int) -> HttpResponse:
    actor, round_ = get_round_as_arbiter(request, section_id, number)
    with show_errors_as_messages(request):
        drafts.cancel_draft(actor=actor, round_=round_)
    return redirect("round_desk", section_id, number)


@require_POST
def publish(request: HttpRequest, section_id: int, number: int) -> HttpResponse:
    actor, round_ = get_round_as_arbiter(request, section_id, number)
    with show_errors_as_messages(request), transaction.atomic():
        lock_tournament(round_.section.tournament, for_arbiters=True)
        entrants = round_.section.entrants.select_related("player").in_bulk()
        require_fresh(request, list_draft_facts(list_desk_rows(round_, entrants)))
        rounds.publish_round(actor=actor, round_=round_)
        messages.success(request, _("Round %(round)d is published.") % {"round": round_.number})
    return redirect("section_desk", section_id)


@require_POST
def take_back(request: HttpRequest, section_id: int, number: int) -> HttpResponse:
    actor, round_ = get_round_as_arbiter(request, section_id, number)
    with show_errors_as_messages(request):
        rounds.take_back_round(actor=actor, round_=round_)
        messages.success(request, _("The round is a draft again, and only arbiters see it."))
    return redirect("section_desk", section_id)


def explain(request: HttpRequest, section_id: int, number: int) -> HttpResponse:
    """Show the score groups, floats and colours behind a round, whether it is a draft or published."""
    _actor, round_ = get_round_as_arbiter(request, section_id, number)
    section = round_.section
    snapshot = take_snapshot(section, with_draft=True)
    names = {each.id: each.name for each in snapshot.entrants}
    rows: list[dict[str, Any]] = [
        {"name": names[each.entrant], "opponent": names.get(each.opponent or 0), "facts": each}
        for each in section.system.explain_round(snapshot, number)
    ]
    sides = dict(zip(Colour, map(_, section.tournament.description.sides), strict=True))
    for row in rows:
        facts = row["facts"]
        row |= {"colour": sides.get(facts.colour), "due": sides.get(facts.preference.colour)}
        row["colours"] = " ".join(sides[each][0] for each in facts.earlier_colours)
    return render(
        request, "tournaments/explanation.html", {"round": round_, "section": section, "rows": rows}
    )
