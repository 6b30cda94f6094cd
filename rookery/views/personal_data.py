from django import forms
from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.web import actor_of, form_page, posted, refusals_on
from castles.access import player_for, require_may_decide_for
from people import erasure, personal_data


def download(request: HttpRequest, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    data = personal_data.own_data(actor=actor, player=player_for(actor, player_id))
    as_file = {"Content-Disposition": 'attachment; filename="rookery.json"'}
    return JsonResponse(data, headers=as_file, json_dumps_params={"indent": 1, "ensure_ascii": False})


def erase(request: HttpRequest, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    player = player_for(actor, player_id)
    require_may_decide_for(actor, player)
    form = forms.Form(posted(request))
    form.fields["sure"] = forms.BooleanField(label=_("I understand that this cannot be undone"))
    if form.is_valid():
        with refusals_on(form):
            erasure.erase(actor=actor, player=player)
            if player == actor:
                logout(request)
            messages.success(request, _("Erased."))
            return redirect("home")
    intro = _("The name, login and memberships go. The games stay, unnamed, so that no other rating moves.")
    if player.wards.exists():
        intro += " " + _("The players you look after will have no guardian, and keep their privacy setting.")
    return form_page(
        request, form, title=_("Erase %s?") % player, button=_("Erase"), intro=intro, danger=True, back=player
    )
