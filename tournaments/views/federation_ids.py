"""The page of a player's federation ids."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from accounts.access import get_actor
from core.form_guard import list_initial_facts, require_fresh
from core.forms import get_posted_data, render_form_page, show_errors_on
from core.http import parse_ids
from tournaments.access import get_known_sections
from tournaments.export_forms import FederationIdsForm
from tournaments.federation_ids import get_id_holder, set_federation_ids


def federation_ids(request: HttpRequest, player_id: int) -> HttpResponse:
    """Show and change the ids. With `?section=`, saving goes back to that section's exports."""
    actor = get_actor(request)
    player = get_id_holder(actor, player_id)
    form = FederationIdsForm(get_posted_data(request), player)
    shown = require_fresh(request, list_initial_facts(form))
    if form.is_valid():
        with show_errors_on(form):
            set_federation_ids(actor=actor, player=player, numbers=form.cleaned_data)
            messages.success(request, _("Saved."))
            section = (
                get_known_sections(actor).filter(pk__in=parse_ids(request.GET.getlist("section"))).first()
            )
            return redirect("section_exports", section.pk) if section else redirect(request.path)
    intro = _(
        "They go into the files that a tournament sends to its federation. Organizers see them, and so does "
        "an arbiter who exports a tournament. Other members do not."
    )
    return render_form_page(
        request, form, title=_("Federation ids"), button=_("Save"), intro=intro, back=player, shown=shown
    )
