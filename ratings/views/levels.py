from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import Player
from accounts.web import actor_of, form_page, live_page, posted, refusals_on
from castles.access import castle_ids, disciplines_of, has_approver, player_for, require_may_decide_for
from ratings import levels
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.fields import level_field
from ratings.models import LevelRequest, Source
from ratings.online.lookups import start_lookup


def discipline_tabs(request: HttpRequest, viewer: Player | None, player: Player) -> dict[str, Any]:
    """For a page about one player: their disciplines, and the one to show."""
    theirs, wanted = disciplines_of(viewer, player), request.GET.get("discipline")
    if wanted not in DESCRIPTIONS:
        # Which they played last is no secret from anyone who may open their page.
        wanted = (
            player.ratings.filter(discipline__in=theirs)
            .order_by("-at")
            .values_list("discipline", flat=True)
            .first()
        )
    return {"disciplines": theirs, "discipline": wanted or theirs[0]}


class LevelForm(forms.Form):
    def __init__(self, data: Any, discipline: str, current: str) -> None:
        has_ranks = DESCRIPTIONS[discipline].has_ranks
        super().__init__(data, initial={"level": "" if has_ranks and current == levels.UNKNOWN else current})
        label = _("Rank") if has_ranks else _("How well do you play?")
        self.fields["level"] = level_field(discipline, label, required=has_ranks, as_list=True)
        if not has_ranks:
            digits = forms.TextInput({"inputmode": "numeric"})
            self.fields["number"] = forms.CharField(
                label=_("Or type an online rating"), required=False, widget=digits
            )


class LookupForm(forms.Form):
    def __init__(self, data: Any, discipline: str) -> None:
        super().__init__(data)
        sites = [(site, Source(site).label) for site in DESCRIPTIONS[discipline].online_sites]
        pills, plain = forms.RadioSelect({"class": "pills"}), forms.TextInput({"autocapitalize": "none"})
        self.fields["site"] = forms.ChoiceField(
            label=_("Site"), choices=sites, initial=sites and sites[0][0], widget=pills
        )
        self.fields["username"] = forms.CharField(label=_("Username there"), widget=plain)


def level(request: HttpRequest, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    player = player_for(actor, player_id)
    require_may_decide_for(actor, player)
    tabs = discipline_tabs(request, actor, player)
    discipline = tabs["discipline"]
    change: dict[str, Any] = {"actor": actor, "player": player, "discipline": discipline}
    looks_up = "username" in request.POST
    form = LevelForm(None if looks_up else posted(request), discipline, levels.level_of(player, discipline))
    lookup_form = LookupForm(request.POST if looks_up else None, discipline)
    if form.is_valid():
        with refusals_on(form):
            waits = levels.choose_level(
                level=form.cleaned_data.get("number") or form.cleaned_data["level"], **change
            )
            return _done(request, player, waits)
    if lookup_form.is_valid():
        with refusals_on(lookup_form):
            start_lookup(**change, **lookup_form.cleaned_data)
            return redirect(f"{request.path}?discipline={discipline}")
    lookup = player.lookups.filter(discipline=discipline).first()
    context = {
        **tabs,
        "player": player,
        "form": form,
        "lookup_form": lookup_form,
        "lookup": lookup,
        "stored": player.levels.filter(discipline=discipline).first(),
        "is_asked": player.level_requests.filter(discipline=discipline).exists(),
        "needs_approval": player.has_voice and levels.has_played(player, discipline),
    }
    return live_page(
        request, "ratings/level.html", context, lookup and (lookup.pk, lookup.status, lookup.problem)
    )


def new_rank(request: HttpRequest, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    player = player_for(actor, player_id)
    require_may_decide_for(actor, player)
    discipline = discipline_tabs(request, actor, player)["discipline"]
    form = forms.Form(posted(request))
    form.fields["rank"] = forms.CharField(label=_("New rank"), max_length=40)
    if form.is_valid():
        with refusals_on(form):
            return _done(
                request,
                player,
                levels.declare_rank(actor=actor, player=player, discipline=discipline, **form.cleaned_data),
            )
    intro = _(
        "For someone who has improved by two grades or more. Once an organizer approves, "
        "the rating starts again from the new rank today. Earlier games stay as they are."
    )
    return form_page(
        request, form, title=_("Declare a new rank"), button=_("Declare it"), intro=intro, back=player
    )


def _done(request: HttpRequest, player: Player, waits: LevelRequest | None) -> HttpResponse:
    if waits and not has_approver(player, castle_ids(player)):
        messages.warning(request, _("Nobody approves their own level, so this waits for a second organizer."))
    else:
        messages.success(request, _("Sent to your organizers to approve.") if waits else _("Level saved."))
    return redirect("home" if player == actor_of(request) else player)


@require_POST
def answer_level_request(request: HttpRequest, request_id: int, approve: bool) -> HttpResponse:
    levels.answer_level_request(actor=actor_of(request), request_id=request_id, approve=approve)
    messages.success(request, _("The level is changed.") if approve else _("The level stays as it was."))
    return redirect("inbox")
