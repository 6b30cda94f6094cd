from django import forms
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.web import form_page, posted, viewer_of
from castles.access import invitation_with, is_member
from castles.membership import ask_to_join
from ratings import levels
from ratings.views import LevelForm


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


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    try:
        invitation = invitation_with(code)
    except Http404:
        return render(request, "rookery/invitation_closed.html", status=404)
    viewer, castle = viewer_of(request), invitation.castle
    if viewer is None:
        return render(request, "rookery/join.html", {"castle": castle})
    if is_member(viewer, castle):
        return redirect(castle)
    discipline = castle.main_discipline
    form = None
    if not levels.has_played(viewer, discipline):
        form = LevelForm(posted(request), initial={"level": levels.level_of(viewer, discipline)})
        form.fields["level"].label = _("How well do you play?")
    if request.method == "POST" and (form is None or form.is_valid()):
        with transaction.atomic():
            ask_to_join(actor=viewer, invitation=invitation)
            if form:
                levels.choose_level(actor=viewer, player=viewer, discipline=discipline, **form.cleaned_data)
        return redirect("home")
    return render(request, "rookery/join.html", {"castle": castle, "form": form})
