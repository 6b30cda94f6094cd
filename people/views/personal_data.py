"""Downloading a player's data, and erasing a player."""

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import get_actor
from accounts.recovery_wait import describe_recovery_wait
from castles.access import get_player, require_may_decide_for
from core.forms import get_posted_data, render_form_page, show_errors_on
from people import erasure, personal_data
from people.forms import EraseForm


def download(request: HttpRequest, player_id: int) -> HttpResponse:
    actor = get_actor(request)
    player = get_player(actor, player_id)
    # The export runs in English, and would word its own refusal so.
    require_may_decide_for(actor, player)
    data = personal_data.export_personal_data(actor=actor, player=player)
    name = "rookery" if player == actor else f"rookery-player-{player.pk}"
    headers = {"Content-Disposition": f'attachment; filename="{name}.json"'}
    return JsonResponse(data, headers=headers, json_dumps_params={"indent": 1, "ensure_ascii": False})


def erase(request: HttpRequest, player_id: int) -> HttpResponse:
    actor = get_actor(request)
    player = get_player(actor, player_id)
    require_may_decide_for(actor, player)
    if request.method == "GET" and (wait := describe_recovery_wait(actor) or describe_recovery_wait(player)):
        return render(
            request,
            "accounts/not_yet.html",
            {"title": _("Erase %(name)s?") % {"name": player}, "recovery_wait": wait},
        )
    form = EraseForm(get_posted_data(request))
    if form.is_valid():
        with show_errors_on(form):
            erasure.erase_player(actor=actor, player=player)
            if player == actor:
                logout(request)
            messages.success(request, _("Erased."))
            return redirect("home")
    intro = _("The name, login and memberships go. The games stay, unnamed, so that no other rating moves.")
    if player.wards.exists():
        intro += " " + _(
            "The players you look after will have no guardian, and no rating becomes more visible."
        )
    return render_form_page(
        request,
        form,
        title=_("Erase %(name)s?") % {"name": player},
        button=_("Erase"),
        intro=intro,
        danger=True,
        back=player,
    )
