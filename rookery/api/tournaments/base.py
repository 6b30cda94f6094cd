"""The base class of the tournament endpoints."""

from typing import Any

from rest_framework.request import Request

from castles.change_stamps import make_activity_subject
from core.request_cache import start_request_cache
from rookery.api.base import Endpoint
from tournaments.access import get_round, require_may_run
from tournaments.models import Round, Section


class TournamentEndpoint(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # These endpoints change no membership, so memberships can be cached for the whole request.
        start_request_cache(self.actor)

    def get_round_as_arbiter(self, section_id: int, number: int) -> Round:
        round_ = get_round(self.actor, section_id, number)
        require_may_run(self.actor, round_.section.tournament)
        return round_

    def has_section_version(self, section: Section, shown: object) -> bool:
        """Return `has_version`, for a reply that any change at the section's Castle may alter."""
        return self.has_version(shown, [make_activity_subject(section.tournament.castle_id)])
