"""What a delivery says, in its reader's language. No message holds a rating, a colour or a handicap."""

import json
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.languages import get_language_of
from accounts.models import Player
from castles.access import is_organizer
from castles.models import Membership, MutedTopic, Notice
from castles.notice_kinds import RoundNews
from castles.notice_topics import PUSH, Topic
from castles.notices import get_notices
from games.models import Schedule, Status
from games.views.wording import describe_outcome
from nights.models import Board
from push.models import PushDelivery

Source = PushDelivery.Source

# In characters, of up to 4 bytes. A push service need not take more than 4,096 bytes.
_LONGEST_TITLE, _LONGEST_BODY = 150, 500
_AN_EVENING = timedelta(hours=12)
_ROUND_AHEAD = RoundNews.PAIRED, RoundNews.TOMORROW, RoundNews.MOVED


class Message(NamedTuple):
    # None for a test, which cannot be muted.
    topic: Topic | None
    title: str
    body: str
    # The page that a tap opens.
    path: str
    # A notification replaces an earlier one with the same tag.
    tag: str
    is_urgent: bool = True
    language: str = ""

    def encode(self) -> bytes:
        """Return the JSON that the service worker reads."""
        fields = {
            "title": self.title[:_LONGEST_TITLE],
            "body": self.body[:_LONGEST_BODY],
            "path": self.path,
            "tag": self.tag,
            "lang": self.language,
        }
        return json.dumps(fields, ensure_ascii=False).encode()


def word_delivery(delivery: PushDelivery) -> Message | None:
    """Return the message, or None if it is no longer true, has been seen, or is not wanted."""
    user = delivery.subscription.user
    # A merge makes the duplicate's login inactive, and its undo brings it back.
    if not user.is_active:
        return None
    language = get_language_of(user.player)
    with translation.override(language):
        message = _word_source(delivery, user.player)
    if message is None or MutedTopic.objects.filter(user=user, channel=PUSH, topic=message.topic).exists():
        return None
    return message._replace(language=language)


def _word_source(delivery: PushDelivery, reader: Player) -> Message | None:
    match delivery.source:
        case Source.NOTICE:
            return _word_notice(delivery.source_id, reader)
        case Source.FIRST_SEAT | Source.SECOND_SEAT:
            return _word_board(delivery.source_id, reader, is_first=delivery.source == Source.FIRST_SEAT)
        case Source.APPLICANT:
            return _word_applicant(delivery.source_id, reader)
    return Message(None, _("Notifications work on this device"), "", reverse("notifications"), "test")


def _word_notice(notice_id: int, reader: Player) -> Message | None:
    notice = get_notices(reader).filter(pk=notice_id, is_seen=False).first()
    if notice is None or notice.is_outdated or _is_superseded(notice):
        return None
    is_ahead = notice.outcome in _ROUND_AHEAD
    detail = _describe_board_ahead(notice) if is_ahead else _describe_decision(notice, reader)
    body, path = _join(notice.subject, detail, notice.place), notice.get_absolute_url()
    return Message(notice.topic, notice.text, body, path, _choose_tag(notice), is_urgent=not is_ahead)


def _describe_board_ahead(notice: Notice) -> str:
    """Return the player's board and opponent in the notice's round, if that is published and has a date."""
    boards = Board.objects.filter(_match_player(notice), game__pairing__round=notice.round_id)
    board = boards.filter(game__status=Status.UNREPORTED, game__schedule=Schedule.ON_DAY).first()
    if not (board and notice.round and notice.player):
        return ""
    names = {"number": board.number, "opponent": board.game.opponent_of(notice.player)}
    return _join(_("Board %(number)s") % names, _("Against %(opponent)s") % names)


def _match_player(notice: Notice) -> Q:
    return Q(game__first=notice.player_id) | Q(game__second=notice.player_id)


def _describe_decision(notice: Notice, reader: Player) -> str:
    """Return the result that a ruling or a correction has set, or else nothing."""
    is_decision = notice.kind in (Notice.Kind.RULING, Notice.Kind.CORRECTION)
    if is_decision and notice.game and notice.game.status == Status.CONFIRMED:
        return describe_outcome(notice.game.terms, reader)
    return ""


def _choose_tag(notice: Notice) -> str:
    """Return the tag. The end of a pairing takes its board's, unless the player has a new board by now."""
    if notice.game_id:
        return f"game-{notice.game_id}"
    if notice.ends_todays_board:
        boards = _get_boards_to_play_now().filter(_match_player(notice))
        # A board that was left without a result on an earlier evening stays unreported.
        if not boards.filter(night__closed_at=None, game__played_at__gt=notice.at - _AN_EVENING).exists():
            return f"board-{notice.player_id}"
    return f"round-{notice.round_id}-{notice.player_id}" if notice.round_id else f"notice-{notice.pk}"


def _is_superseded(notice: Notice) -> bool:
    """Return whether its game has newer news on the topic, which this would replace if it came later."""
    if not notice.game_id:
        return False
    newer = Notice.objects.filter(game=notice.game_id, to=notice.to_id, pk__gt=notice.pk, is_seen=False)
    return any(each.topic == notice.topic for each in newer)


def _get_boards_to_play_now() -> QuerySet[Board]:
    return Board.objects.filter(game__status=Status.UNREPORTED, game__is_called_off=False, game__schedule="")


def _word_board(board_id: int, reader: Player, *, is_first: bool) -> Message | None:
    related = "game__first", "game__second", "game__castle", "night__castle"
    board = _get_boards_to_play_now().select_related(*related).filter(pk=board_id).first()
    if board is None or (board.night and not board.night.is_open):
        return None
    game = board.game
    player, opponent = game.players if is_first else reversed(game.players)
    if not reader.acts_for(player):
        return None
    names = {"number": board.number, "name": player, "opponent": opponent}
    title = (
        _("Board %(number)d is ready") if player == reader else _("Board %(number)d is ready for %(name)s")
    )
    body = _join(_("Against %(opponent)s") % names, game.event or game.castle.name)
    path = board.night.get_absolute_url() if board.night else reverse("home")
    return Message(Topic.BOARD, title % names, body, path, f"board-{player.pk}")


def _word_applicant(membership_id: int, reader: Player) -> Message | None:
    asked = Membership.objects.filter(pk=membership_id, status=Membership.Status.ASKED)
    membership = asked.select_related("player", "castle").first()
    if membership is None or not is_organizer(reader, membership.castle):
        return None
    title = _("%(name)s asks to join") % {"name": membership.player}
    return Message(
        Topic.DOOR, title, membership.castle.name, reverse("inbox"), f"door-{membership.castle_id}"
    )


def _join(*parts: str) -> str:
    return " · ".join(filter(None, parts))
