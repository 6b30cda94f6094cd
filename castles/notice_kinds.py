"""What each notice says. A guardian reads the same sentence as a player, with the ward's name beside it."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class NoticeKind(models.TextChoices):
    TO_CONFIRM = "to_confirm", _("A game waits for you to confirm it")
    REMINDER = "reminder", _("A game still waits for you to confirm it")
    DISPUTE = "dispute", _("A game is disputed")
    REQUEST = "request", _("A correction has been asked for")
    RULING = "ruling", _("The result of a game has been set")
    CORRECTION = "correction", _("A game has been corrected")
    DECLINED = "declined", _("A correction was declined")
    COMMENT = "comment", _("Someone wrote a note on a game")
    REFEREE = "referee", _("Referees")
    MEMBERSHIP = "membership", _("Membership")
    GUARDIAN = "guardian", _("Guardians")
    MERGE = "merge", _("Merges")
    LEVEL = "level", _("Starting levels")
    RESET = "reset", _("Rank resets")
    CERTIFICATE = "certificate", _("Certificates")
    NIGHT = "night", _("Club nights")
    IMPORT = "import", _("Imports")
    TOURNAMENT = "tournament", _("Tournaments")


class RoundNews(models.TextChoices):
    """The outcomes of a tournament's notices that are about one player's place in a round."""

    PAIRED = "paired", _("A tournament's next games have been paired. The home page has them")
    TOMORROW = "tomorrow", _("A tournament's round is tomorrow")
    MOVED = "moved", _("A tournament's round has a new date")
    TAKEN_BACK = "taken_back", _("A tournament's round has been taken back, and will be paired again")
    BOARD_REMOVED = "board_removed", _("An arbiter has called off a pairing in a tournament")
    POSTPONED = "postponed", _("A tournament game has been postponed")
    OPPONENT_WITHDREW = (
        "opponent_withdrew",
        _("A tournament game will not be played, because the opponent has withdrawn"),
    )


# By kind, then by outcome. With no outcome, a notice reads as its kind's label.
NOTICE_TEXTS: dict[str, dict[str, StrOrPromise]] = {kind: {"": kind.label} for kind in NoticeKind}
NOTICE_TEXTS[NoticeKind.RULING]["void"] = _("A game has been declared void")
NOTICE_TEXTS[NoticeKind.CORRECTION]["void"] = _("A game has been voided")
NOTICE_TEXTS[NoticeKind.REFEREE] |= {
    "proposed": _("The other player has named a referee, who can decide if you name them too"),
    "named": _("Both players have named you as referee, and wait for your decision"),
}
NOTICE_TEXTS[NoticeKind.MEMBERSHIP] |= {
    "admitted": _("A request to join was accepted"),
    "admitted_as": _("A request to join was accepted, with the games that the club had under this name"),
    "admission_undone": _("An admission under another member's name was undone"),
    "turned_away": _("A request to join was turned down"),
    "removed": _("An organizer has ended a membership"),
    "promoted": _("You are an organizer now"),
    "demoted": _("You are no longer an organizer"),
    "closed": _("A Castle has closed. Its games and ratings stay"),
    "reopened": _("A Castle is open again"),
    "published": _("A Castle has a public page now. You can choose to appear there with no name"),
    "deleted": _("A Castle that had no games has been deleted"),
}
NOTICE_TEXTS[NoticeKind.GUARDIAN] |= {
    "replaced": _("Someone else looks after a player now, in your place"),
    "restored": _("A player's earlier guardian has taken them back"),
    "handed_over": _("A player you looked after has their own login now"),
}
NOTICE_TEXTS[NoticeKind.MERGE] |= {
    "proposed": _("An organizer asks whether two players are one person"),
    "merged": _("A duplicate player was merged, with their games"),
    "declined": _("A merge was declined"),
    "undone": _("A merge was undone"),
}
NOTICE_TEXTS[NoticeKind.LEVEL] |= {
    "approved": _("A new starting level was approved"),
    "declined": _("A new starting level was declined"),
}
NOTICE_TEXTS[NoticeKind.RESET] |= {
    "approved": _("A new rank was approved"),
    "declined": _("A new rank was declined"),
    "cancelled": _("A rank reset was cancelled"),
}
NOTICE_TEXTS[NoticeKind.CERTIFICATE] |= {
    "awarded": _("A dan certificate was awarded"),
    "declined": _("A request for a dan certificate was declined"),
    "in_doubt": _("The conditions for a dan certificate are no longer met. An organizer will look at it"),
    "upheld": _("A dan certificate stands"),
    "withdrawn": _("A dan certificate was withdrawn"),
}
NOTICE_TEXTS[NoticeKind.NIGHT] |= {
    "not_at_board": _("A pairing was called off, with a break for the player who was not at the board"),
    "opponent_left": _("A pairing was called off because the opponent has left"),
    "rearranged": _("A pairing was called off because an organizer has changed the boards"),
}
NOTICE_TEXTS[NoticeKind.TOURNAMENT] |= {
    **dict(RoundNews.choices),
    "deleted": _("A tournament has been deleted, and its remaining games will not be played"),
    "withdrawn": _("An arbiter has withdrawn an entry from a tournament"),
    "arbiter": _("You are an arbiter of a tournament now"),
}
NOTICE_TEXTS[NoticeKind.IMPORT] |= {
    "to_accept": _("Imported games wait for you to accept them"),
    "undone": _("An import was undone, and its games are gone"),
    "discarded": _("A file that you had not yet imported was deleted, because it may name an erased player"),
}
