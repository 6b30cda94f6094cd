"""The tournaments that the home page mentions: those that the family plays in, can enter, or runs."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_family_ids
from core.wording import join_label
from games.models import Game, Status
from tournaments.access import get_known_tournaments, may_run
from tournaments.entry_forms import describe_round
from tournaments.labels import OUTCOME_LABELS
from tournaments.models import Entrant, Pairing, Round
from tournaments.systems.outcomes import Outcome

_MOST_LINES = 6
# A tournament with no round in this long is left off, finished or not.
_DORMANT_AFTER = timedelta(days=60)
_FINISHED_SHOWN_FOR = timedelta(days=3)


class HomeLine(NamedTuple):
    name: str
    url: str
    notes: list[str]
    # Someone of the family plays in it, and may yet be given a board.
    awaits_board: bool = False


def list_home_lines(viewer: Player) -> list[HomeLine]:
    """Return a line for each current tournament that concerns the viewer, newest first."""
    # The periods below are rough, so the Castle's time zone does not matter.
    today = timezone.now().date()
    rounds = Round.objects.filter(section__tournament=OuterRef("pk"))
    is_awake = Exists(rounds.filter(day__gt=today - _DORMANT_AFTER)) | Q(
        created_at__gt=timezone.now() - _DORMANT_AFTER
    )
    is_running = Exists(
        rounds.filter(~Q(state=Round.State.PUBLISHED) | Q(day__gt=today - _FINISHED_SHOWN_FOR))
    )
    has_games_left = Exists(Game.objects.filter(panel=OuterRef("panel"), status=Status.UNREPORTED))
    known = (
        get_known_tournaments(viewer).filter(castle__is_closed=False).annotate(has_games_left=has_games_left)
    )
    tournaments = list(known.filter((is_awake & is_running) | Q(has_games_left=True)))
    if not tournaments:
        return []
    all_rounds = list(Round.objects.filter(section__tournament__in=tournaments).select_related("section"))
    entrants = Entrant.objects.filter(section__tournament__in=tournaments, player__in=get_family_ids(viewer))
    own = list(entrants.filter(last_round=None).select_related("player", "section"))
    byes = (
        Pairing.objects.published()
        .filter(first__in=own, second=None)
        .values_list("first", "round", "outcome")
    )
    bye_of = {(entrant, round_): outcome for entrant, round_, outcome in byes} if own else {}

    lines = []
    for tournament in tournaments:
        its_rounds = [each for each in all_rounds if each.section.tournament_id == tournament.pk]
        playing = [each for each in own if each.section.tournament_id == tournament.pk]
        notes = [note for each in playing for note in _describe_entrant(viewer, each, its_rounds, bye_of)]
        has_more = tournament.has_games_left or not all(each.is_published for each in its_rounds)
        awaits_board = bool(playing) and has_more
        if may_run(viewer, tournament):
            lines.append(
                HomeLine(
                    tournament.name,
                    reverse("section_desk", args=[its_rounds[0].section_id]),
                    notes or [_("Go to the desk")],
                    awaits_board,
                )
            )
        elif playing:
            lines.append(HomeLine(tournament.name, tournament.get_absolute_url(), notes, awaits_board))
        elif tournament.takes_entries and not any(each.is_published for each in its_rounds):
            lines.append(HomeLine(tournament.name, tournament.get_absolute_url(), [_("Open for entries")]))
    return lines[:_MOST_LINES]


def _describe_entrant(
    viewer: Player, entrant: Entrant, rounds: list[Round], bye_of: dict[tuple[int, int], str]
) -> list[str]:
    """Return a bye or absence in the last published round, and the date of the next."""
    rounds = [each for each in rounds if each.section_id == entrant.section_id]
    last = max((each for each in rounds if each.is_published), key=lambda each: each.number, default=None)
    following = next((each for each in rounds if not each.is_published), None)
    notes = []
    if last and not entrant.section.is_any_order and (bye := bye_of.get((entrant.pk, last.pk))):
        notes.append(join_label(last, OUTCOME_LABELS[Outcome(bye)]))
    # Translators: The round is text such as “Round 3”.
    notes.append(_("Next: %(round)s") % {"round": describe_round(following)} if following else _("Standings"))
    return [" · ".join(notes if entrant.player == viewer else [str(entrant), *notes])]
