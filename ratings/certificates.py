"""Dan certificates, which a Castle awards for results at its own events.

The conditions for earning one are in `ratings.engine.dan_certificates`.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_organized_castle_ids, is_member, is_organizer
from castles.audit_log import Action, log_action
from castles.locks import lock_player
from castles.models import Castle, Notice
from castles.notices import notify_player
from core.bulk import split_into_chunks
from ratings import ledger
from ratings.engine import dan_certificates
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.rules import GAMES_FOR_A_NUMBER, LONGEST_PAUSE_IN_AN_EVENT
from ratings.engine.timestamps import from_micros, to_micros
from ratings.models import Adoption, Certificate, OwedRebuild
from ratings.visibility import may_see_rating


def get_certificate_discipline(castle: Castle) -> str | None:
    """Return the discipline in which the Castle awards certificates, or None."""
    return next((name for name in castle.disciplines if DESCRIPTIONS[name].has_certificates), None)


@dataclass(frozen=True)
class Progress:
    """A player's progress towards a certificate.

    `earned` is the highest dan whose conditions were ever met. `reached`, `has_run` and `games` cover only
    the events since the last rank reset. `reached` reveals the rating, so it is None before the fifth game.
    """

    earned: int
    reached: int | None
    has_run: bool
    games: int
    was_reset: bool
    # The day of the latest calibration, if it stops some of the player's events from counting.
    calibrated_on: date | None
    # A suspended Castle's games are not rated, so there is no progress to show.
    is_suspended: bool


def may_see_progress(actor: Player, castle: Castle, player: Player) -> bool:
    """Return whether the actor decides for the player in this Castle and may see their rating."""
    decides_for_player = actor.acts_for(player) if player.has_voice else is_organizer(actor, castle)
    return decides_for_player and may_see_rating(actor, player)


def get_certificate_progress(actor: Player, castle: Castle, player: Player) -> Progress:
    """Return the player's progress at this Castle.

    Raises PermissionDenied unless `may_see_progress`, and ValidationError if the Castle awards no
    certificates or the player is not a member.
    """
    if not may_see_progress(actor, castle, player):
        raise PermissionDenied(_("Only the player sees this, or an organizer for someone with no login."))
    discipline = get_certificate_discipline(castle)
    if discipline is None or not is_member(player, castle):
        raise ValidationError(_("This Castle awards them no certificates."), code="no_certificates")
    # Strength reached before the latest calibration is ignored, so calibrating cannot earn a certificate.
    adopted = Adoption.objects.filter(discipline=discipline).last()
    spells = _list_spells(castle, discipline, player.pk, to_micros(adopted.at) if adopted else None)
    has_number = player.ratings.filter(discipline=discipline, games__gte=GAMES_FOR_A_NUMBER).exists()
    is_restated = any(event.is_restated for events in spells for event in events)
    return Progress(
        earned=dan_certificates.find_earned_dan(spells),
        reached=max(
            (dan_certificates.find_dan(event.gor) for event in spells[-1] if not event.is_restated), default=0
        )
        if has_number
        else None,
        has_run=dan_certificates.find_first_run(spells[-1]) is not None,
        games=sum(event.games for event in spells[-1][1:]),
        was_reset=len(spells) > 1,
        calibrated_on=castle.day_of(adopted.at) if adopted and is_restated else None,
        is_suspended=castle.is_suspended,
    )


@transaction.atomic
def ask_for_certificate(*, actor: Player, castle: Castle, player: Player) -> Certificate:
    """Request the certificate for the highest dan earned, which reveals that dan to the organizers.

    Anyone for whom `may_see_progress` holds may ask; others get PermissionDenied. Raises ValidationError if
    nothing is earned or the Castle is suspended. Asking again returns the same certificate.
    """
    earned = get_certificate_progress(actor, castle, player).earned
    lock_player(player)
    if castle.is_suspended:
        raise ValidationError(_("A suspended Castle awards no certificates."), code="suspended")
    if not earned:
        raise ValidationError(_("The conditions are not met yet."), code="not_earned")
    return castle.certificates.get_or_create(
        player=player, discipline=get_certificate_discipline(castle), dan=earned
    )[0]


def get_known_certificates(viewer: Player) -> QuerySet[Certificate]:
    """Return the certificates of the viewer's family, and those of the Castles that they organize."""
    is_known = Q(player=viewer) | Q(player__guardian=viewer) | Q(castle__in=get_organized_castle_ids(viewer))
    return Certificate.objects.filter(is_known).select_related("player", "castle", "awarded_by")


def get_certificates_to_answer(organizer: Player) -> QuerySet[Certificate]:
    """Return the organizer's open requests, and awarded certificates that have lost their basis.

    The organizer's own certificates and their wards' are left out.
    """
    needs_answer = Q(awarded_at=None) | Q(basis=Certificate.Basis.LOST)
    certificates = (
        _get_checkable_certificates()
        .filter(needs_answer, castle__in=get_organized_castle_ids(organizer))
        .select_related("player")
    )
    return certificates.exclude(player=organizer).exclude(player__guardian=organizer)


@transaction.atomic
def answer_certificate(*, actor: Player, certificate_id: int, approve: bool) -> None:
    """Award or decline a request, or uphold or withdraw an awarded certificate that has lost its basis.

    The answer is logged and the player notified. Raises Http404 unless the certificate is among
    `get_certificates_to_answer(actor)`, and ValidationError on awarding one that is no longer earned.
    """
    lock_player(get_object_or_404(get_certificates_to_answer(actor), pk=certificate_id).player)
    # Read again under the lock: another organizer may just have answered.
    certificate = get_object_or_404(get_certificates_to_answer(actor), pk=certificate_id)
    if not approve:
        outcome = "withdrawn" if certificate.awarded_at else "declined"
        certificate.delete()
    elif certificate.awarded_at:
        outcome, certificate.basis = "upheld", Certificate.Basis.WAIVED
        certificate.save(update_fields=["basis"])
    elif _is_earned(certificate):
        outcome, certificate.basis = "awarded", Certificate.Basis.HOLDS
        certificate.awarded_at, certificate.awarded_by = timezone.now(), actor
        certificate.save(update_fields=["awarded_at", "awarded_by", "basis"])
    else:
        raise ValidationError(
            _("A recalculation since then means that the conditions are not met."), code="not_earned"
        )
    log_action(
        certificate.castle, actor, Action.CERTIFIED if approve else Action.NOT_CERTIFIED, certificate.player
    )
    _notify_holder(certificate, outcome)


def recheck_certificates(
    discipline: str, player_ids: Collection[int], finished_rebuild_ids: Collection[int] = ()
) -> None:
    """Update the `basis` of these players' certificates and requests, and notify them where it matters.

    The worker and the rebuild call this after they change the players' entries. A rebuild names the queued
    rebuilds that it has done but not yet deleted.
    """
    if not DESCRIPTIONS[discipline].has_certificates:
        return
    basis = Certificate.Basis
    checkable = _get_checkable_certificates(finished_rebuild_ids)
    in_pool = checkable.filter(discipline=discipline).select_related("player__guardian")
    for chunk in split_into_chunks(player_ids):
        for certificate in in_pool.filter(player__in=chunk):
            # Filtering on `basis` makes the updates do nothing if an organizer has changed it meanwhile.
            row = Certificate.objects.filter(pk=certificate.pk, basis=certificate.basis)
            if not _is_earned(certificate):
                if certificate.basis == basis.HOLDS and row.update(basis=basis.LOST):
                    _notify_holder(certificate, "in_doubt")
            elif certificate.basis != basis.HOLDS:
                was_in_doubt = certificate.awarded_at and certificate.basis == basis.LOST
                if row.update(basis=basis.HOLDS) and was_in_doubt:
                    _notify_holder(certificate, "upheld")


def _notify_holder(certificate: Certificate, outcome: str) -> None:
    player, castle, discipline = certificate.player, certificate.castle, certificate.discipline
    notify_player(player, Notice.Kind.CERTIFICATE, outcome, castle=castle, discipline=discipline)


def _get_checkable_certificates(finished_rebuild_ids: Collection[int] = ()) -> QuerySet[Certificate]:
    """Return the certificates that can be checked against the ledger now.

    The ledger lacks a Castle's games while it is suspended, and may lack them until a queued rebuild ends.
    """
    certificates = Certificate.objects.filter(castle__is_suspended=False, player__gone="")
    queued = OwedRebuild.objects.exclude(pk__in=finished_rebuild_ids)
    return certificates.exclude(discipline__in=queued.values("discipline")).select_related("castle")


def _is_earned(certificate: Certificate) -> bool:
    spells = _list_spells(certificate.castle, certificate.discipline, certificate.player_id)
    return dan_certificates.find_earned_dan(spells) >= certificate.dan


def _list_spells(
    castle: Castle, discipline: str, player_id: int, calibrated_at: int | None = None
) -> list[list[dan_certificates.Event]]:
    """Return the player's events at the Castle before today, in a list for each spell between rank resets."""
    today, shown = castle.day_of(timezone.now()), DESCRIPTIONS[discipline].shown
    spells: list[list[dan_certificates.Event]] = [[]]
    last_event, last_at = None, 0
    for game, outcome in ledger.read_entries(
        ledger.get_player_entries(discipline, player_id).order_by("at", "game_id")
    ):
        if game.restart is not None:
            spells.append([])
            last_event = None
        elif outcome and game.castle_id == castle.pk and castle.day_of(from_micros(game.at)) < today:
            is_same_event = game.event == last_event and game.at - last_at < LONGEST_PAUSE_IN_AN_EVENT
            games = spells[-1].pop().games if is_same_event else 0
            gor = shown(outcome[game.second_id == player_id].rating)
            spells[-1].append(
                dan_certificates.Event(games + 1, gor, calibrated_at is not None and game.at < calibrated_at)
            )
            last_event, last_at = game.event, game.at
    return spells
