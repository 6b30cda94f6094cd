from typing import Any

from allauth.core import ratelimit
from django import forms
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.access import get_user, get_viewer
from accounts.forms import NameField
from accounts.guests import create_guest
from accounts.models import Player
from accounts.rate_limits import WRONG_CODES, get_client_address
from castles.access import get_invitation, is_member
from castles.models import Castle
from core.forms import get_posted_data, render_form_page, show_errors_on
from nights.access import list_open_nights
from people.joining import join_and_check_in
from ratings import level_names, starting_levels
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.forms import make_level_field


class CodeForm(forms.Form):
    code = forms.CharField(
        label=gettext_lazy("Invitation code"),
        help_text=gettext_lazy("It is under the club's QR code. An organizer can give it to you."),
        max_length=40,
        widget=forms.TextInput({"autocapitalize": "characters", "autocomplete": "off"}),
    )


@login_not_required
def enter_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(get_posted_data(request))
    if form.is_valid():
        try:
            return redirect(get_invitation(form.cleaned_data["code"]))
        except Http404:
            WRONG_CODES.count(get_client_address(request))
            form.add_error("code", _("No invitation has that code. It may have been revoked."))
    return render_form_page(request, form, title=_("Join a Castle"), button=_("Continue"))


class JoinForm(forms.Form):
    """A name from someone with no account, and a level in each game that they have none in."""

    def __init__(self, data: Any, castle: Castle, viewer: Player | None, *, is_in: bool) -> None:
        super().__init__(data)
        if viewer is None:
            self.fields["name"] = NameField(
                label=_("Your name"), widget=forms.TextInput({"autocomplete": "name"})
            )
        self.asked = {
            name: "level" if name == castle.main_discipline else f"level_{name}"
            for name in castle.disciplines
        }
        for name, field in self.asked.items():
            if viewer and (
                is_in
                or starting_levels.has_played(viewer, name)
                or level_names.get_level_name(viewer, name) != level_names.UNKNOWN
            ):
                continue
            description = DESCRIPTIONS[name]
            # Handicap games say little without a rank. Where there are several games, any may not be theirs.
            is_needed = description.has_ranks and len(castle.disciplines) == 1
            label = _("Your rank") if description.has_ranks else _("How well do you play?")
            if len(castle.disciplines) > 1:
                label = f"{_(description.label)}: {label}"
            self.fields[field] = make_level_field(
                name, label if is_needed else f"{label} {_('(optional)')}", required=is_needed
            )

    def chosen_levels(self) -> dict[str, str]:
        given = {name: self.cleaned_data.get(field, "") for name, field in self.asked.items()}
        return {name: level for name, level in given.items() if level != level_names.UNKNOWN}


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    """The page behind the poster: a newcomer's door, and a regular's check-in."""
    try:
        invitation = get_invitation(code)
    except Http404:
        return render(request, "rookery/invitation_closed.html", status=404)
    viewer, castle = get_viewer(request), invitation.castle
    nights = list_open_nights(castle)
    wards = list(viewer.wards.all()) if viewer else []
    is_in = viewer is not None and is_member(viewer, castle)
    if is_in and not nights and not wards:
        return redirect(castle)

    ward = next((each for each in wards if str(each.pk) == request.POST.get("ward")), None)
    form = JoinForm(get_posted_data(request), castle, viewer, is_in=is_in or ward is not None)
    if form.is_valid():
        if viewer is None and not ratelimit.consume(request, action="signup"):
            return render(request, "429.html", status=429)
        with show_errors_on(form), transaction.atomic():
            user = get_user(request) if viewer else create_guest(form.cleaned_data["name"])
            asked: dict[str, Any] = {
                "discipline": request.POST.get("discipline"),
                "chosen_levels": form.chosen_levels(),
            }
            night = join_and_check_in(actor=user.player, invitation=invitation, player=ward, **asked)[1]
            if viewer is None:
                login(request, user)
            return redirect(night or "home")
    context = {"castle": castle, "nights": nights, "form": form, "is_in": is_in, "wards": wards}
    return render(request, "rookery/join.html", context)
