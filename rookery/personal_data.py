"""A player's own data: a copy of it, and its erasure."""

import json
import re
from typing import Any

from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.guests import require_not_newly_recovered
from accounts.models import AnsweredRequest, Player, Privacy
from castles.access import require_may_decide_for
from castles.membership import end_membership
from castles.models import AuditEntry, Membership
from games.models import TERM_NAMES, Game, Statement
from nights.models import KeepApart
from ratings import levels, visibility
from ratings.models import Rung
from transfers.models import Merge, Upload

ERASED_NAME = "Former player"


def own_data(*, actor: Player, player: Player) -> dict[str, Any]:
    """Ratings are as the actor may see them: no number before the fifth game, and nobody else's."""
    require_may_decide_for(actor, player)
    terms = (f"{name}__name" if name in ("first", "second") else name for name in TERM_NAMES)
    return {
        "name": player.name,
        "privacy": player.privacy,
        "username": player.user.username if player.user else None,
        "email_addresses": list(
            EmailAddress.objects.filter(user__player=player).values_list("email", flat=True)
        ),
        "castles": list(player.memberships.values("castle__name", "status", "role", "joined_at", "left_at")),
        "online_accounts": list(player.lookups.values("site", "username", "is_verified")),
        "games": list(
            Game.objects.of(player).order_by("played_at", "pk").values("id", "castle__name", "status", *terms)
        ),
        "statements": list(
            Statement.objects.filter(by=player).values("game", "kind", "at", "result", "reason")
        ),
        "nights": list(player.attendance.values("night__castle__name", "night__day")),
        "certificates": list(player.certificates.values("castle__name", "dan", "awarded_at")),
        "ratings": {
            discipline: {
                "level": levels.level_of(player, discipline),
                "resets": list(player.resets.filter(discipline=discipline).values("rank", "at")),
                "history": [vars(point) for point in visibility.chart_points(actor, discipline, player)],
            }
            for discipline in player.ratings.values_list("discipline", flat=True)
        },
    }


@transaction.atomic
def erase(*, actor: Player, player: Player) -> None:
    """The games and the starting level stay, under no name, so that nobody else's rating moves."""
    require_may_decide_for(actor, player)
    require_not_newly_recovered(actor)
    if player.user and player.user.is_superuser:
        raise ValidationError(_("The host's account cannot be erased."), code="is_host")
    for membership in player.memberships.exclude(status=Membership.Status.LEFT):
        # Someone who is alone in a Castle has nobody to hand it to.
        if membership.castle.memberships.admitted().filter(player__user__isnull=False).count() == 1:
            player.memberships.filter(pk=membership.pk).update(role=Membership.Role.MEMBER)
        end_membership(actor=actor, membership=membership)
    Merge.objects.filter(Q(kept=player) | Q(duplicate=player), moved=None).delete()
    _forget(player)


def _forget(player: Player) -> None:
    for merge in Merge.objects.filter(kept=player):
        _forget(merge.duplicate)
        merge.delete()
    castles = player.memberships.values("castle")
    Upload.objects.filter(castle__in=castles).delete()
    Statement.objects.filter(by=player).update(reason="")
    mentions = re.compile(rf"(?<!\w){re.escape(player.name)}(?!\w)", re.IGNORECASE)
    for statement in Statement.objects.filter(game__castle__in=castles).exclude(reason=""):
        if mentions.search(statement.reason):
            Statement.objects.filter(pk=statement.pk).update(reason=mentions.sub("…", statement.reason))
    _forget_in_replies(player, mentions)
    AuditEntry.objects.filter(castle=None, player=player).delete()
    KeepApart.objects.filter(Q(one=player) | Q(other=player)).delete()
    Rung.objects.filter(player=player).delete()
    for rows in player.lookups, player.links, player.notices, player.certificates, player.level_requests:
        rows.all().delete()
    player.wards.update(guardian=None)

    user = player.user
    player.name, player.user, player.guardian = ERASED_NAME, None, None
    player.privacy, player.wants_mail = Privacy.CASTLES, False
    player.save()
    if user:
        user.delete()


def _forget_in_replies(player: Player, mentions: re.Pattern[str]) -> None:
    """The API keeps its replies for retries. Deleting one would let its request run twice."""

    def cleaned(fields: dict[str, Any]) -> dict[str, Any]:
        for key, value in fields.items():
            if key == "name" and value == player.name:
                fields[key] = ERASED_NAME
            elif key in ("reason", "text", "detail") and isinstance(value, str):
                fields[key] = mentions.sub("…", value)
        return fields

    for reply in AnsweredRequest.objects.exclude(body="").iterator():
        before, after = json.loads(reply.body), json.loads(reply.body, object_hook=cleaned)
        if after != before:
            AnsweredRequest.objects.filter(pk=reply.pk).update(body=json.dumps(after))
