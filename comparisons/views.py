"""Pages for prediction quality, a player's other numbers, calibration and the calculators."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.access import get_actor
from accounts.host import require_host
from castles.access import get_castle_as_organizer, get_player
from castles.disciplines import pick_discipline
from comparisons import federation_numbers, league_table, performances
from comparisons.calculators import CALCULATORS
from comparisons.calibration import adopt_calibration, is_trial_outdated, queue_trial, undo_calibration
from comparisons.models import Study
from comparisons.studies import get_study, queue_if_outdated
from core.forms import show_errors_as_messages
from core.live_pages import render_live_page
from ratings.models import Adoption, OwedRebuild, Pool, get_constants
from ratings.views.tabs import get_discipline_tabs
from ratings.visibility import sees_own_number


@require_safe
def quality(request: HttpRequest, slug: str) -> HttpResponse:
    """Show an organizer how well each rating system predicts their Castle's games."""
    castle = get_castle_as_organizer(get_actor(request), slug)
    discipline = pick_discipline(castle, request.GET.get("discipline"))
    study = queue_if_outdated(request, get_study(Study.Kind.LEAGUE, discipline, castle))
    lines = league_table.build_table_lines(study.result or {})
    context = {
        "castle": castle,
        "discipline": discipline,
        "disciplines": castle.disciplines,
        "needed": league_table.FEWEST_GAMES,
        "lines": lines,
        "live": next((each for each in lines if each.is_live), None),
        "plot": league_table.lay_out_plot(study.result or {}),
    }
    return _render_study_page(request, "comparisons/quality.html", study, context)


@require_safe
def numbers(request: HttpRequest, player_id: int) -> HttpResponse:
    """Show a player, or their guardian, their federation numbers and performance ratings."""
    viewer = get_actor(request)
    player = get_player(viewer, player_id)
    if not viewer.acts_for(player):
        raise PermissionDenied(_("These numbers are for the player alone."))
    context = {**get_discipline_tabs(request, viewer, player), "player": player}
    discipline = context["discipline"]
    if not sees_own_number(viewer, discipline, player):
        return render(request, "comparisons/numbers.html", context)
    study = queue_if_outdated(request, get_study(Study.Kind.NUMBERS, discipline))
    context["nights"], context["seasons"] = performances.compute_performances(viewer, discipline, player)
    context["numbers"] = federation_numbers.get_shown_numbers(viewer, discipline, player)
    return _render_study_page(request, "comparisons/numbers.html", study, context)


def calibration(request: HttpRequest) -> HttpResponse:
    """Let the host run a calibration trial, adopt its result, or undo the latest adoption."""
    actor = get_actor(request)
    require_host(actor)
    pools = list(Pool.objects.order_by("pk").values_list("pk", flat=True)) or ["chess"]
    discipline = next((each for each in pools if each == request.GET.get("discipline")), pools[0])
    if request.method == "POST":
        with show_errors_as_messages(request):
            if "adopt" in request.POST:
                adopt_calibration(actor=actor, discipline=discipline, revision=request.POST["adopt"])
                messages.success(request, _("Adopted. Each player whose number moves is told why."))
            elif "undo" in request.POST:
                undo_calibration(actor=actor, discipline=discipline, adoption_id=request.POST["undo"])
                messages.success(request, _("Undone. The ratings go back to the earlier constants."))
            else:
                queue_trial(actor=actor, discipline=discipline)
        return redirect(f"{request.path}?discipline={discipline}")
    study, constants = get_study(Study.Kind.CALIBRATION, discipline), get_constants(discipline)
    if is_outdated := is_trial_outdated(study):
        study.result = None
    labels = {
        "first_move_advantage": _("Moving first is worth"),
        "start_rating": _("An early player with no level starts at"),
        "newcomer_shift": _("A later newcomer differs by"),
        "start_deviation": _("Starting deviation"),
        "level_deviation": _("The same, with a level"),
        "level_trust": _("Trust in a level, where 1 is full"),
        "start_volatility": _("Starting volatility"),
    }
    tried = (study.result or {}).get("new", {})
    context = {
        "discipline": discipline,
        "disciplines": pools,
        "is_outdated": is_outdated,
        "adoption": Adoption.objects.filter(discipline=discipline).last(),
        "is_rebuilding": OwedRebuild.objects.filter(discipline=discipline).exists(),
        "constants": [
            (label, f"{getattr(constants, name):g}", f"{tried.get(name, 0):g}")
            for name, label in labels.items()
        ],
    }
    return _render_study_page(request, "comparisons/calibration.html", study, context)


@login_not_required
@require_safe
def calculators(request: HttpRequest) -> HttpResponse:
    name = request.GET.get("for", "")
    if name not in CALCULATORS:
        name = next(iter(CALCULATORS))
    form = CALCULATORS[name](request.GET if request.GET.keys() & CALCULATORS[name].base_fields else None)
    context = {
        "name": name,
        "form": form,
        "answers": form.compute_answers() if form.is_valid() else None,
        "others": [(each, other.title) for each, other in CALCULATORS.items() if each != name],
    }
    return render(request, "comparisons/calculators.html", context)


def _render_study_page(
    request: HttpRequest, template: str, study: Study, context: dict[str, Any]
) -> HttpResponse:
    """Render a page that polls, and is redrawn when the study's state changes."""
    version = study.pk, study.revision, study.is_under_way, context.get("is_rebuilding")
    return render_live_page(request, template, {**context, "study": study, "result": study.result}, version)
