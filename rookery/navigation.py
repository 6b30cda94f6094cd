from functools import cached_property
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from accounts.guests import is_guest
from accounts.models import Player
from accounts.remembering import remembered
from accounts.web import user_of, viewer_of
from castles.access import applicants_for, family_places, memberships_of, run_castle_ids
from castles.founding import may_found
from castles.links import recovery_to_cancel
from castles.models import AccessLink, Membership
from games.queues import to_rule_on
from ratings.certificates import certificates_to_answer
from ratings.engine.disciplines import RANKED
from ratings.levels import level_requests_for
from rookery.handover import signed_in_at


@remembered
def inbox_count(player: Player) -> int:
    queues = (applicants_for, level_requests_for, certificates_to_answer) if run_castle_ids(player) else ()
    return to_rule_on(player).count() + sum(queue(player).count() for queue in queues)


class Navigation:
    """What surrounds each page. Nothing is looked up until a template asks."""

    def __init__(self, request: HttpRequest, player: Player) -> None:
        self.request, self.player = request, player

    @cached_property
    def unseen_notices(self) -> int:
        return self.player.notices.filter(is_seen=False).count()

    @cached_property
    def is_guest(self) -> bool:
        return is_guest(user_of(self.request))

    @cached_property
    def recovery(self) -> AccessLink | None:
        return recovery_to_cancel(self.player, signed_in_at(self.request)) if self.is_guest else None

    @cached_property
    def castle_url(self) -> str:
        castles = [
            each.castle for each in memberships_of(self.player) if each.status == Membership.Status.ADMITTED
        ]
        return castles[0].get_absolute_url() if len(castles) == 1 else reverse("castles")

    @cached_property
    def inbox_count(self) -> int:
        return inbox_count(self.player)

    @cached_property
    def castles_run(self) -> set[int]:
        return set(run_castle_ids(self.player))

    @cached_property
    def plays_ranked_games(self) -> bool:
        """A chess-only Castle is told nothing of ranks and handicaps."""
        return any(name in RANKED for each in family_places(self.player) for name in each.castle.disciplines)

    @cached_property
    def plays_several_disciplines(self) -> bool:
        return len({name for each in family_places(self.player) for name in each.castle.disciplines}) > 1

    @cached_property
    def may_found(self) -> bool:
        return may_found(self.player)

    @property
    def has_inbox(self) -> bool:
        return self.inbox_count > 0 or bool(self.castles_run)


def context(request: HttpRequest) -> dict[str, Any]:
    # An error page can be drawn before the request has a user.
    me = viewer_of(request) if hasattr(request, "user") else None
    return {"me": me, "navigation": Navigation(request, me) if me else None, "is_demo": settings.DEMO}
