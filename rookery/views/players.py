from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.web import actor_of, page_of, viewer_of
from castles.access import castles_of, may_decide_for, player_for
from games.history import Line, games_in_history, head_to_head, lines
from games.models import Game
from ratings.certificates import certificate_discipline
from ratings.chart import draw
from ratings.models import Adjustment
from ratings.views.levels import discipline_tabs
from ratings.visibility import adjustments_shown, chart_points, shown_ratings

_GAMES_A_PAGE = 20
_RIVALS = 5


@login_not_required
def player_page(request: HttpRequest, player_id: int) -> HttpResponse:
    viewer = viewer_of(request)
    try:
        player = player_for(viewer, player_id)
    except Http404:
        if viewer is None:
            return redirect_to_login(request.get_full_path())
        raise
    tabs = discipline_tabs(request, viewer, player)
    discipline = tabs["discipline"]
    page = page_of(request, games_in_history(viewer, player, discipline), _GAMES_A_PAGE)
    adjustments = _among(page, adjustments_shown(viewer, discipline, player))
    history: list[Line | Adjustment] = [*lines(viewer, player, page), *adjustments]
    rivals = head_to_head(viewer, player, discipline)
    chooses = viewer is not None and may_decide_for(viewer, player)
    castles = castles_of(player) if chooses else []
    context = {
        **tabs,
        "certifying": [castle for castle in castles if certificate_discipline(castle) == discipline],
        "suspended": [castle for castle in castles if castle.is_suspended],
        "player": player,
        "shown": shown_ratings(viewer, discipline, [player]).get(player.pk),
        "chart": draw(chart_points(viewer, discipline, player), discipline),
        "page": page,
        "history": sorted(
            history, key=lambda each: each.played_at if isinstance(each, Line) else each.at, reverse=True
        ),
        "rivals": rivals[:_RIVALS],
        "more_rivals": len(rivals) > _RIVALS,
        "may_choose_level": chooses,
        "is_own": viewer is not None and viewer.acts_for(player),
    }
    return render(request, "rookery/player.html", context)


def rivals_page(request: HttpRequest, player_id: int) -> HttpResponse:
    viewer = actor_of(request)
    player = player_for(viewer, player_id)
    page = page_of(
        request, head_to_head(viewer, player, discipline_tabs(request, viewer, player)["discipline"])
    )
    return render(request, "rookery/rivals.html", {"player": player, "page": page})


def _among(page: Page[Game], adjustments: QuerySet[Adjustment]) -> QuerySet[Adjustment]:
    """Those that fall between the end of the page before and the end of this one."""
    if page.has_previous():
        adjustments = adjustments.filter(at__lte=page.paginator.page(page.number - 1)[-1].played_at)
    return adjustments.filter(at__gt=page[-1].played_at) if page.has_next() else adjustments
