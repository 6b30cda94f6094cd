from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from accounts.access import get_actor
from accounts.models import Player
from accounts.names import add_player_number
from castles.access import get_castle_as_organizer, get_members
from castles.forms import TwoPlayersForm
from castles.models import Castle
from core.form_guard import list_sent_fields
from core.forms import get_posted_data, show_errors_as_messages, show_errors_on
from people.duplicate_games import find_duplicates_after_merge, find_duplicates_before_merge
from people.merges import answer_merge, check_merge, propose_merge, undo_merge

_MERGES_CHECKED = 5


def merges(request: HttpRequest, slug: str) -> HttpResponse:
    actor = get_actor(request)
    castle = get_castle_as_organizer(actor, slug)
    form = TwoPlayersForm(get_posted_data(request), get_members(castle), (_("Keep"), _("The duplicate")))
    if form.is_valid():
        with show_errors_on(form):
            kept, duplicate = form.cleaned_data["first"], form.cleaned_data["second"]
            check_merge(actor, castle, kept, duplicate)
            doubles = find_duplicates_before_merge(kept, duplicate)
            # One that has turned up since the question was put is asked about again.
            if {str(game.pk) for game in doubles} - set(request.POST.getlist("asked")):
                sent = list_sent_fields(request, "asked", "same")
                question = {"castle": castle, "kept": kept, "duplicate": duplicate, "doubles": doubles}
                return render(request, "transfers/doubles.html", {**question, "sent": sent})
            same = [game.pk for game in doubles if str(game.pk) in request.POST.getlist("same")]
            merge = propose_merge(actor=actor, castle=castle, kept=kept, duplicate=duplicate, same_games=same)
            messages.success(
                request,
                _("Merged.") if merge.moved else _("It happens when they agree, on their home screen."),
            )
            return redirect(request.path)
    _label_with_games(form, castle)
    latest = list(castle.merges.select_related("kept", "duplicate")[:100])
    doubles = find_duplicates_after_merge(latest[:_MERGES_CHECKED])
    context = {"castle": castle, "form": form, "merges": latest, "doubles": doubles}
    return render(request, "transfers/merges.html", context)


def _label_with_games(form: TwoPlayersForm, castle: Castle) -> None:
    games = Counter(player for pair in castle.games.values_list("first", "second") for player in pair)

    def label(player: Player) -> str:
        played = ngettext("%d game", "%d games", games[player.pk]) % games[player.pk]
        parts = [add_player_number(player.name, player.pk), played]
        return " · ".join([*parts, _("login")] if player.has_login else parts)

    for field in form.fields.values():
        field.label_from_instance = label  # type: ignore[attr-defined]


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
