from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts.web import actor_of, form_page, page_of, posted
from castles.access import castle_for_member, is_organizer, members_of, player_for
from castles.models import Discipline
from ratings import levels
from ratings.models import Level
from ratings.visibility import ranked


class LevelForm(forms.Form):
    level = forms.ChoiceField(label=gettext_lazy("Level"), choices=Level.choices, widget=forms.RadioSelect)


def members(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = actor_of(request)
    castle = castle_for_member(viewer, slug)
    rows = ranked(viewer, castle.main_discipline, members_of(castle, request.GET.get("q", "")))
    context = {"castle": castle, "is_organizer": is_organizer(viewer, castle), "page": page_of(request, rows)}
    return render(request, "ratings/members.html", context)


def level(request: HttpRequest, player_id: int) -> HttpResponse:
    actor, discipline = actor_of(request), Discipline.CHESS
    player = player_for(actor, player_id)
    levels.require_may_choose_level(actor, player)
    asked = player.level_requests.filter(discipline=discipline).first()
    form = LevelForm(
        posted(request), initial={"level": asked.level if asked else levels.level_of(player, discipline)}
    )
    if form.is_valid():
        waits = levels.choose_level(actor=actor, player=player, discipline=discipline, **form.cleaned_data)
        messages.success(request, _("Sent to your organizers to approve.") if waits else _("Level saved."))
        return redirect("home" if player == actor else player)
    if asked:
        intro = _("This change is waiting for an organizer.")
    elif player.has_voice and levels.has_played(player, discipline):
        intro = _("Games have been rated from the old level, so an organizer has to approve a change.")
    else:
        intro = _("A rough guess is enough. It makes the first ratings closer, and games soon outweigh it.")
    return form_page(request, form, title=_("Starting level"), button=_("Save"), intro=intro, back=player)


@require_POST
def answer_level_request(request: HttpRequest, request_id: int, approve: bool) -> HttpResponse:
    levels.answer_level_request(actor=actor_of(request), request_id=request_id, approve=approve)
    messages.success(request, _("The level is changed.") if approve else _("The level stays as it was."))
    return redirect("inbox")
