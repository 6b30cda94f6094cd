"""The groups of notices that a person chooses between, and which channel offers which."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from castles.notice_kinds import NoticeKind, RoundNews


class Topic(models.TextChoices):
    BOARD = "board", _("Your board is ready")
    CONFIRM = "confirm", _("A game to confirm")
    DISPUTE = "dispute", _("A dispute, ruling or correction")
    ADMITTED = "admitted", _("You are admitted to a Castle")
    ROUND = "round", _("Tomorrow's round, and changes to pairings")
    DOOR = "door", _("Someone asks to join a Castle that you organize")
    OTHER = "other", _("All other news")


PUSH, MAIL = "push", "mail"
# A board and an applicant matter only for a moment, so they are pushed and never become a `Notice`.
TOPICS_BY_CHANNEL = {
    PUSH: [Topic.BOARD, Topic.CONFIRM, Topic.DISPUTE, Topic.ADMITTED, Topic.ROUND, Topic.DOOR],
    MAIL: [Topic.CONFIRM, Topic.DISPUTE, Topic.ADMITTED, Topic.ROUND, Topic.OTHER],
}

_BY_KIND: dict[str, Topic] = {
    NoticeKind.TO_CONFIRM: Topic.CONFIRM,
    NoticeKind.REMINDER: Topic.CONFIRM,
    NoticeKind.DISPUTE: Topic.DISPUTE,
    NoticeKind.REQUEST: Topic.DISPUTE,
    NoticeKind.RULING: Topic.DISPUTE,
    NoticeKind.CORRECTION: Topic.DISPUTE,
    NoticeKind.DECLINED: Topic.DISPUTE,
    NoticeKind.REFEREE: Topic.DISPUTE,
    NoticeKind.NIGHT: Topic.ROUND,
}
_BY_OUTCOME: dict[tuple[str, str], Topic] = {
    (NoticeKind.IMPORT, "to_accept"): Topic.CONFIRM,
    (NoticeKind.MEMBERSHIP, "admitted"): Topic.ADMITTED,
    (NoticeKind.MEMBERSHIP, "admitted_as"): Topic.ADMITTED,
    (NoticeKind.TOURNAMENT, "deleted"): Topic.ROUND,
    **{(NoticeKind.TOURNAMENT, news): Topic.ROUND for news in RoundNews},
}


def get_topic(kind: str, outcome: str) -> Topic:
    return _BY_OUTCOME.get((kind, outcome)) or _BY_KIND.get(kind, Topic.OTHER)
