"""What an organizer keeps from night to night."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.web import actor_of, posted, refusals_on, shareable_url
from castles.access import castle_for_organizer, members_of
from castles.forms import TwoPlayersForm
from nights import reviews, running
from nights.models import Screen
from nights.turnouts import turnouts


def keep_apart(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    form = TwoPlayersForm(posted(request), members_of(castle), (_("Never pair"), _("With")))
    if form.is_valid():
        with refusals_on(form):
            running.keep_apart(actor=actor, castle=castle, **form.cleaned_data)
            return redirect(request.path)
    context = {"castle": castle, "form": form, "pairs": castle.kept_apart.select_related("one", "other")}
    return render(request, "nights/keep_apart.html", context)


@require_POST
def stop_keeping_apart(request: HttpRequest, slug: str, pair_id: int) -> HttpResponse:
    actor = actor_of(request)
    running.stop_keeping_apart(actor=actor, castle=castle_for_organizer(actor, slug), pair_id=pair_id)
    return redirect("keep_apart", slug)


def screen(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    if request.method == "POST":
        (running.revoke_screen if "revoke" in request.POST else running.make_screen)(
            actor=actor, castle=castle
        )
        return redirect(request.path)
    made = Screen.objects.filter(castle=castle).first()
    url = shareable_url(request, made.get_absolute_url()) if made else None
    return render(request, "nights/screen.html", {"castle": castle, "url": url})


def insights(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    every = [part for day in turnouts(castle) for part in day.by_discipline]
    # A discipline that the Castle has given up keeps its past.
    disciplines = list(dict.fromkeys([*castle.disciplines, *(each.discipline for each in every)]))
    wanted = request.GET.get("discipline")
    discipline = wanted if wanted in disciplines else castle.main_discipline
    shown = [each for each in every if each.discipline == discipline]
    context = {
        "castle": castle,
        "disciplines": disciplines,
        "discipline": discipline,
        "turnouts": shown,
        "most": max((each.people for each in shown), default=0),
        "hints": [hint for hint in reviews.farming_hints(actor, castle) if hint.discipline == discipline],
    }
    return render(request, "nights/insights.html", context)
