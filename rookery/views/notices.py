from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.web import actor_of, page_of
from castles.links import replacements_to_cancel
from castles.notices import mark_seen, notices_of
from games.access import games_open_to


def notices(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    page = page_of(request, notices_of(actor))
    if shown := list(page):
        mark_seen(actor, up_to=shown[0].pk)
    # The reader may have left the Castle, or handed over the ward, that a notice is about.
    games = games_open_to(actor).filter(pk__in=[each.game_id for each in shown if each.game_id])
    open_games = set(games.values_list("pk", flat=True))
    linked = {
        each.pk
        for each in shown
        if (
            each.game_id in open_games if each.game_id else each.player is None or actor.acts_for(each.player)
        )
    }
    context = {"page": page, "linked": linked, "replacements": replacements_to_cancel(actor)}
    return render(request, "castles/notices.html", context)
