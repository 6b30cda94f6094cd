"""The pages for proposing, answering and undoing a merge."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import get_actor
from castles.access import get_castle_as_organizer
from core.form_guard import list_sent_fields
from core.forms import get_posted_data, show_errors_as_messages, show_errors_on
from people.duplicate_games import find_duplicates_after_merge, find_duplicates_before_merge
from people.forms import MergeForm
from people.merges import answer_merge, check_merge, propose_merge, undo_merge

# The page looks for duplicate games in this many of the newest merges.
_MERGES_CHECKED = 5


def merges(request: HttpRequest, slug: str) -> HttpResponse:
    """List the Castle's merges, and propose one. If it would double any games, ask about those first."""
    actor = get_actor(request)
    castle = get_castle_as_organizer(actor, slug)
    form = MergeForm(get_posted_data(request), castle)
    if form.is_valid():
        with show_errors_on(form):
            kept, duplicate = form.cleaned_data["first"], form.cleaned_data["second"]
            check_merge(actor, castle, kept, duplicate)
            duplicate_games = find_duplicates_before_merge(kept, duplicate)
            # Ask again if there is a duplicate game that the last question did not list.
            if {str(game.pk) for game in duplicate_games} - set(request.POST.getlist("asked")):
                sent = list_sent_fields(request, "asked", "same")
                question = {
                    "castle": castle,
                    "kept": kept,
                    "duplicate": duplicate,
                    "duplicate_games": duplicate_games,
                }
                return render(request, "transfers/duplicate_games.html", {**question, "sent": sent})
            same_ids = [game.pk for game in duplicate_games if str(game.pk) in request.POST.getlist("same")]
            merge = propose_merge(
                actor=actor, castle=castle, kept=kept, duplicate=duplicate, same_games=same_ids
            )
            messages.success(
                request,
                _("Merged.") if merge.moved else _("It happens when they agree, on their home screen."),
            )
            return redirect(request.path)
    latest_merges = list(castle.merges.select_related("kept", "duplicate")[:100])
    duplicate_games = find_duplicates_after_merge(latest_merges[:_MERGES_CHECKED])
    context = {"castle": castle, "form": form, "merges": latest_merges, "duplicate_games": duplicate_games}
    return render(request, "transfers/merges.html", context)


@require_POST
def undo(request: HttpRequest, slug: str, merge_id: int) -> HttpResponse:
    actor = get_actor(request)
    with show_errors_as_messages(request):
        undo_merge(actor=actor, castle=get_castle_as_organizer(actor, slug), merge_id=merge_id)
        messages.success(request, _("They are two players again."))
    return redirect("merges", slug)


@require_POST
def answer(request: HttpRequest, merge_id: int) -> HttpResponse:
    actor, agree = get_actor(request), "agree" in request.POST
    with show_errors_as_messages(request):
        merge = answer_merge(actor=actor, merge_id=merge_id, agree=agree)
        if not merge.moved:
            outcome = _("It happens when the other agrees too.") if agree else _("They stay two players.")
        elif merge.duplicate == actor:
            outcome = _("Merged, and this login is closed. Sign in as the other, or ask an organizer how to.")
        else:
            outcome = _("Merged.")
        messages.success(request, outcome)
    return redirect("home")
