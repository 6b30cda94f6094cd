"""Clubs, their members, the ways in, the audit log and notices."""

from castles.models.audit_log import AuditEntry
from castles.models.castles import (
    DAY_ENDS_AT,
    Castle,
    Discipline,
    Installation,
    get_suspended_castle_ids,
    only_chess,
)
from castles.models.links import AccessLink, Invitation, new_code
from castles.models.memberships import Admission, Membership, MembershipManager, MembershipQuerySet
from castles.models.notices import Delivery, MutedTopic, Notice

__all__ = [
    "DAY_ENDS_AT",
    "AccessLink",
    "Admission",
    "AuditEntry",
    "Castle",
    "Delivery",
    "Discipline",
    "Installation",
    "Invitation",
    "Membership",
    "MembershipManager",
    "MembershipQuerySet",
    "MutedTopic",
    "Notice",
    "get_suspended_castle_ids",
    "new_code",
    "only_chess",
]
