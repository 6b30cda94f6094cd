"""The pages for entering, for an entry's details and missed rounds, and for withdrawing."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from accounts.access import get_actor
from castles.access import get_members, get_player, is_organizer
from castles.forms import NewPlayerForm
from castles.membership import add_player
from castles.picker import list_people, opens_on_regulars
from core.form_guard import SHOWN_FIELD, list_initial_facts, require_fresh, stamp_facts
from core.forms import get_posted_data, render_form_page, show_errors_as_messages, show_errors_on
from core.http import parse_ids
from nights.access import list_open_nights
from nights.room import Room
from tournaments import entries
from tournaments.access import get_entrant, get_section, get_section_as_arbiter, may_run, require_may_run
from tournaments.entry_forms import AbsencesForm, EntryDetailsForm
from tournaments.locks import lock_tournament
from tournaments.models import Entrant, Section
from tournaments.seeding import note_seen_levels
from tournaments.systems.mcmahon import McMahon


def enter(request: HttpRequest, section_id: int, player_id: int) -> HttpResponse:
    """Enter one player. The page says what the tournament will show of their strength."""
    actor = get_actor(request)
    section, player = get_section(actor, section_id), get_player(actor, player_id)
    if not actor.acts_for(player):
        require_may_run(actor, section.tournament)
    suggested = Entrant(section=section, player=player)
    note_seen_levels(section, [suggested])
    form = EntryDetailsForm(
        get_posted_data(request), suggested, as_arbiter=may_run(actor, section.tournament)
    )
    if form.is_valid():
        with show_errors_on(form):
            [entrant] = entries.enter_players(
                actor=actor, section=section, players=[player], **form.cleaned_data
            )
            messages.success(request, _("%(name)s is entered.") % {"name": player})
            if actor.acts_for(player):
                return redirect("entry", entrant.pk)
            return redirect("section_entrants", section.pk)
    title = pgettext("a tournament", "Enter") if player == actor else _("Enter %(name)s") % {"name": player}
    return render_form_page(
        request, form, title=title, button=title, intro=_explain_entry(section), back=section
    )


def _explain_entry(section: Section) -> str:
    sentences = [_("Members see the results and the standings, and never a rating.")]
    if isinstance(section.system, McMahon):
        sentences.append(_("The starting score and any handicap show the rank that is stated here."))
    elif section.class_prizes or section.lowest_level or section.highest_level:
        sentences.append(
            _(
                "Its limits or class prizes tell something of strength. They go by a rating or rank stated "
                "for this tournament, or by a Rookery rating that the whole Castle may see."
            )
        )
    if published := section.count_published_rounds():
        sentences.append(
            _("It has begun, so this entry is from round %(round)d on.") % {"round": published + 1}
        )
    return " ".join(sentences)


def entry(request: HttpRequest, entrant_id: int) -> HttpResponse:
    """Show the rounds that an entrant will miss and, to an arbiter, what is stated about them."""
    actor = get_actor(request)
    entrant = get_entrant(actor, entrant_id)
    section, data = entrant.section, get_posted_data(request)
    if not actor.acts_for(entrant.player):
        require_may_run(actor, section.tournament)
    as_arbiter = may_run(actor, section.tournament)
    back_url = reverse("section_entrants" if as_arbiter else "section", args=[section.pk])
    absences = AbsencesForm(data, entrant, as_arbiter=as_arbiter)
    details = EntryDetailsForm(data, entrant, as_arbiter=True) if as_arbiter else None
    if absences.is_valid() and (details is None or details.is_valid()):
        with show_errors_on(absences), transaction.atomic():
            lock_tournament(section.tournament, entrant.player, actor=actor)
            require_fresh(request, _list_entry_facts(get_entrant(actor, entrant_id), as_arbiter=as_arbiter))
            if details and details.has_changed():
                entries.change_entry(actor=actor, entrant=entrant, **details.cleaned_data)
            for round_, absence in absences.list_changes():
                entries.set_absence(actor=actor, entrant=entrant, round_=round_, absence=absence)
            messages.success(request, _("Saved."))
            return redirect(back_url)
    context = {
        "entrant": entrant,
        "section": section,
        "is_own_entry": actor.acts_for(entrant.player) and not entrant.has_withdrawn,
        "absences": absences,
        "details": details,
        "back_url": back_url,
        "shown": request.POST.get(SHOWN_FIELD)
        or stamp_facts(_list_entry_facts(entrant, as_arbiter=as_arbiter)),
    }
    return render(request, "tournaments/entry.html", context)


def _list_entry_facts(entrant: Entrant, *, as_arbiter: bool) -> list[str]:
    details = list_initial_facts(EntryDetailsForm(None, entrant, as_arbiter=True)) if as_arbiter else []
    return [*details, *list_initial_facts(AbsencesForm(None, entrant, as_arbiter=as_arbiter))]


def withdraw(request: HttpRequest, entrant_id: int) -> HttpResponse:
    actor = get_actor(request)
    entrant = get_entrant(actor, entrant_id)
    section, name = entrant.section, {"name": entrant.player}
    if not (is_own := actor.acts_for(entrant.player)):
        require_may_run(actor, section.tournament)
    if request.method == "POST":
        entries.withdraw_entrant(actor=actor, entrant=entrant)
        messages.success(request, _("%(name)s has withdrawn.") % name)
        return redirect(section.tournament) if is_own else redirect("section_entrants", section.pk)
    intro = _(
        "No later round pairs them, and any game of theirs after today, or with no date, is forfeited. "
        "Their results stay. To miss only some rounds, go back and mark those."
    )
    title = _("Withdraw %(name)s?") % name
    return render_form_page(
        request,
        None,
        title=title,
        button=pgettext("from a tournament", "Withdraw"),
        intro=intro,
        back=section,
        danger=True,
    )


def entrants(request: HttpRequest, section_id: int) -> HttpResponse:
    """List the entrants with their seeds, for an arbiter, who can enter members or someone new."""
    actor = get_actor(request)
    section = get_section_as_arbiter(actor, section_id)
    tournament, castle = section.tournament, section.tournament.castle
    new_player = NewPlayerForm(request.POST if "name" in request.POST else None, castle)
    new_player.fields["name"].label = _("Someone who is not a member yet")
    if request.method == "POST" and (not new_player.is_bound or new_player.is_valid()):
        with show_errors_as_messages(request), transaction.atomic():
            players = list(get_members(castle).filter(pk__in=parse_ids(request.POST.getlist("player"))))
            if new_player.is_bound:
                players = [
                    add_player(actor=actor, castle=castle, name=new_player.cleaned_data["name"]).player
                ]
            count = len(entries.enter_players(actor=actor, section=section, players=players))
            messages.success(request, ngettext("%d player entered.", "%d players entered.", count) % count)
        return redirect(request.path)

    entered = Entrant.objects.filter(section__tournament=tournament, last_round=None).values("player")
    others = list_people(castle, get_members(castle).exclude(pk__in=entered), request.GET.get("q", ""))
    present = {each.player for night in list_open_nights(castle) for each in Room(night).present}
    listed = section.entrants.select_related("player").order_by("starting_number", "player__search_name")
    context = {
        "section": section,
        "tournament": tournament,
        "entrants": listed,
        "has_numbers": any(each.starting_number for each in listed),
        "here": [each.player for each in others if each.player in present],
        "candidates": sorted(others, key=lambda each: each.player not in present),
        "only_regulars": opens_on_regulars(request, others),
        "needs_rank": isinstance(section.system, McMahon),
        "needs_details": bool(section.lowest_level or isinstance(section.system, McMahon)),
        "new_player": new_player if is_organizer(actor, castle) else None,
    }
    return render(request, "tournaments/entrants.html", context)
