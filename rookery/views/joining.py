from allauth.core import ratelimit
from django import forms
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.forms import NameField
from accounts.guests import new_guest
from accounts.web import form_page, posted, user_of, viewer_of
from castles.access import invitation_with, is_member
from nights.access import open_nights
from ratings import levels
from ratings.models import Level
from rookery.handover import come_in


class CodeForm(forms.Form):
    code = forms.CharField(
        label=gettext_lazy("Invitation code"),
        help_text=gettext_lazy("It is under the club's QR code. An organizer can give it to you."),
        max_length=40,
        widget=forms.TextInput({"autocapitalize": "characters", "autocomplete": "off"}),
    )


@login_not_required
def enter_code(request: HttpRequest) -> HttpResponse:
    form = CodeForm(posted(request))
    if form.is_valid():
        try:
            return redirect(invitation_with(form.cleaned_data["code"]))
        except Http404:
            form.add_error("code", _("No invitation has that code. It may have been revoked."))
    return form_page(request, form, title=_("Join a Castle"), button=_("Continue"))


class DoorForm(forms.Form):
    name = NameField(label=gettext_lazy("Your name"), widget=forms.TextInput({"autocomplete": "name"}))
    level = forms.ChoiceField(
        label=gettext_lazy("How well do you play? (optional)"), choices=Level.choices, required=False
    )


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    """The page behind the poster: a newcomer's door, and a regular's check-in."""
    try:
        invitation = invitation_with(code)
    except Http404:
        return render(request, "rookery/invitation_closed.html", status=404)
    viewer, castle = viewer_of(request), invitation.castle
    night = open_nights().filter(castle=castle).first()
    wards = list(viewer.wards.all()) if viewer else []
    is_in = viewer is not None and is_member(viewer, castle)
    if is_in and not night and not wards:
        return redirect(castle)

    form = DoorForm(posted(request))
    if viewer:
        del form.fields["name"]
        form.initial["level"] = levels.level_of(viewer, castle.main_discipline)
        if (
            is_in
            or levels.has_played(viewer, castle.main_discipline)
            or form.initial["level"] not in Level.values
        ):
            del form.fields["level"]
    if form.is_valid():
        if viewer is None and not ratelimit.consume(request, action="signup"):
            return render(request, "429.html", status=429)
        ward = next((each for each in wards if str(each.pk) == request.POST.get("ward")), None)
        with transaction.atomic():
            user = user_of(request) if viewer else new_guest(form.cleaned_data["name"])
            level = "" if ward else form.cleaned_data.get("level", "")
            night = come_in(actor=user.player, invitation=invitation, player=ward, level=level)[1]
        if viewer is None:
            login(request, user)
        return redirect(night or "home")
    context = {"castle": castle, "night": night, "form": form, "is_in": is_in, "wards": wards}
    return render(request, "rookery/join.html", context)
