from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.hosting import require_host
from accounts.web import actor_of, live_page, refusals_as_messages
from castles.access import castle_for_organizer, discipline_at, player_for
from comparisons import league, own_numbers, tuning
from comparisons.calculators import CALCULATORS
from comparisons.models import Study
from comparisons.studies import kept_fresh, study_of
from ratings.models import Adoption, OwedRebuild, Pool, constants_of
from ratings.views.levels import discipline_tabs
from ratings.visibility import sees_own_number


@require_safe
def quality(request: HttpRequest, slug: str) -> HttpResponse:
    castle = castle_for_organizer(actor_of(request), slug)
    discipline = discipline_at(castle, request.GET.get("discipline"))
    study = kept_fresh(request, study_of(Study.Kind.LEAGUE, discipline, castle))
    lines = league.lines(study.result or {})
    context = {
        "castle": castle,
        "discipline": discipline,
        "disciplines": castle.disciplines,
        "needed": league.FEWEST_GAMES,
        "lines": lines,
        "live": next((each for each in lines if each.is_live), None),
        "plot": league.plot(study.result or {}),
    }
    return _study_page(request, "comparisons/quality.html", study, context)


@require_safe
def numbers(request: HttpRequest, player_id: int) -> HttpResponse:
    viewer = actor_of(request)
    player = player_for(viewer, player_id)
    if not viewer.acts_for(player):
        raise PermissionDenied(_("These numbers are for the player alone."))
    context = {**discipline_tabs(request, viewer, player), "player": player}
    discipline = context["discipline"]
    if not sees_own_number(viewer, discipline, player):
        return render(request, "comparisons/numbers.html", context)
    study = kept_fresh(request, study_of(Study.Kind.NUMBERS, discipline))
    context["nights"], context["seasons"] = own_numbers.performances(viewer, discipline, player)
    context["numbers"] = own_numbers.numbers_shown(viewer, discipline, player)
    return _study_page(request, "comparisons/numbers.html", study, context)


def calibration(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    require_host(actor)
    pools = list(Pool.objects.order_by("pk").values_list("pk", flat=True)) or ["chess"]
    discipline = next((each for each in pools if each == request.GET.get("discipline")), pools[0])
    if request.method == "POST":
        with refusals_as_messages(request):
            if "adopt" in request.POST:
                tuning.adopt(actor=actor, discipline=discipline, revision=request.POST["adopt"])
                messages.success(request, _("Adopted. Each player whose number moves is told why."))
            elif "undo" in request.POST:
                tuning.undo(actor=actor, discipline=discipline, adoption_id=request.POST["undo"])
                messages.success(request, _("Undone. The ratings go back to the earlier constants."))
            else:
                tuning.ask_for_trial(actor=actor, discipline=discipline)
        return redirect(f"{request.path}?discipline={discipline}")
    study, constants = study_of(Study.Kind.CALIBRATION, discipline), constants_of(discipline)
    if is_outdated := tuning.is_outdated(study):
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
    return _study_page(request, "comparisons/calibration.html", study, context)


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
        "answers": form.answers() if form.is_valid() else None,
        "others": [(each, other.title) for each, other in CALCULATORS.items() if each != name],
    }
    return render(request, "comparisons/calculators.html", context)


def _study_page(request: HttpRequest, template: str, study: Study, context: dict[str, Any]) -> HttpResponse:
    news = study.pk, study.revision, study.wanted_at is None, context.get("is_rebuilding")
    return live_page(request, template, {**context, "study": study, "result": study.result}, news)
