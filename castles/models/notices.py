"""Messages to one person, what is still to be sent, and what they have turned off."""

from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from accounts.models import Player, User
from castles.models.castles import Castle, Discipline
from castles.notice_kinds import NOTICE_TEXTS, NoticeKind, RoundNews
from castles.notice_topics import Topic, get_topic
from core.announcements import Announceable, index_unannounced
from core.wording import join_label


class Notice(Announceable):
    """A message to one person. It is worded when it is shown, and never includes a rating.

    It may be about a game, a Castle, a player, a discipline and a round, in any combination.
    """

    Kind = NoticeKind

    to = models.ForeignKey(Player, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=12, choices=NoticeKind)
    # With `kind`, it picks the sentence from `castles/notice_kinds.py`.
    outcome = models.CharField(max_length=20, blank=True)
    game = models.ForeignKey("games.Game", models.CASCADE, null=True, blank=True, related_name="notices")
    castle = models.ForeignKey(Castle, models.CASCADE, null=True, blank=True, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    discipline = models.CharField(max_length=10, choices=Discipline, blank=True)
    round = models.ForeignKey("tournaments.Round", models.CASCADE, null=True, blank=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    is_seen = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]
        indexes = [index_unannounced("notices_to_announce")]
        constraints = [
            models.UniqueConstraint(
                fields=["game", "to", "kind"],
                condition=models.Q(kind__in=["to_confirm", "reminder"]),
                name="asked_to_confirm_once",
            )
        ]

    def __str__(self) -> str:
        return join_label(self.text, self.subject) if self.subject else self.text

    def get_absolute_url(self) -> str:
        if self.game_id:
            return reverse("game", args=[self.game_id])
        # New pairings are on Home.
        if self.round and self.outcome != RoundNews.PAIRED:
            return self.round.section.get_absolute_url()
        if self.castle and self.is_about_public_page:
            return reverse("public_name", args=[self.castle.slug])
        if self.player_id and self.discipline:
            return reverse("player", args=[self.player_id], query={"discipline": self.discipline})
        return reverse("home")

    @property
    def is_about_public_page(self) -> bool:
        return (self.kind, self.outcome) == (NoticeKind.MEMBERSHIP, "published")

    @property
    def ends_todays_board(self) -> bool:
        """Return whether it says that a board, at which the player was to sit that same day, is gone."""
        ends_board = self.outcome in (RoundNews.TAKEN_BACK, RoundNews.BOARD_REMOVED, RoundNews.POSTPONED)
        if self.round and self.castle and ends_board:
            return self.round.day == self.castle.day_of(self.at) and not self.round.section.is_any_order
        return self.kind == NoticeKind.NIGHT

    @property
    def owes_mail(self) -> bool:
        """Return whether the notice has still to be sent by email."""
        return self.deliveries.filter(channel="mail").exists()

    @property
    def topic(self) -> Topic:
        return get_topic(self.kind, self.outcome)

    @property
    def is_outdated(self) -> bool:
        """Return whether it is no longer true, and so is not to be sent.

        A game may have had the reader's answer. A round may have moved or been paired anew, and its entrant
        may have withdrawn, left the Castle or got another guardian.
        """
        if self.game and self.kind in (NoticeKind.TO_CONFIRM, NoticeKind.REMINDER):
            return not any(map(self.to.acts_for, self.game.silent_players))
        if not (self.round and self.castle and self.player):
            return False
        is_member = self.castle.memberships.admitted().filter(player=self.player).exists()
        if not (is_member and self.to.acts_for(self.player)):
            return True
        entries = self.round.section.entrants.filter(player=self.player, last_round=None)
        pairings = self.round.pairings.published().of(*entries)
        has_game = pairings.exclude(game=None).exists()
        match self.outcome:
            case RoundNews.TOMORROW:
                tomorrow = timezone.localdate(timezone=self.castle.zone) + timedelta(days=1)
                return self.round.day != tomorrow or not (has_game if self.round.is_published else entries)
            case RoundNews.PAIRED | RoundNews.MOVED:
                has_bye = pairings.filter(second=None).exists()
                return not (has_game or has_bye)
            case RoundNews.TAKEN_BACK:
                return self.round.is_published
            case RoundNews.BOARD_REMOVED | RoundNews.OPPONENT_WITHDREW:
                return has_game
            case RoundNews.POSTPONED:
                return not pairings.to_arrange().exists()
        return False

    @property
    def text(self) -> str:
        return str(NOTICE_TEXTS[self.kind][self.outcome])

    @property
    def subject(self) -> str:
        """Return the game, or else the player unless that is the reader, and the round. It may be empty."""
        if self.game:
            return str(self.game)
        parts = [] if self.player_id in (None, self.to_id) else [str(self.player)]
        if self.round:
            parts.append(str(self.round.section))
        if self.round and not self.round.section.is_any_order:
            parts.append(str(self.round))
            if self.round.day and self.outcome in (RoundNews.PAIRED, RoundNews.MOVED):
                parts.append(date_format(self.round.day, "WEEKDAY_FORMAT"))
        return " · ".join(parts)

    @property
    def place(self) -> str:
        """Return the Castle's name, with the discipline unless it is the only one that the Castle plays."""
        is_only_discipline = self.castle and self.castle.disciplines == [self.discipline]
        parts = self.castle, "" if is_only_discipline else self.get_discipline_display()
        return " · ".join(str(part) for part in parts if part)


class Delivery(models.Model):
    """A notice that one of `castles/notice_channels.py` has still to send."""

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="deliveries")
    channel = models.CharField(max_length=10)
    due_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["notice", "channel"], name="delivered_once")]

    def __str__(self) -> str:
        return f"Notice {self.notice_id} by {self.channel}"


class MutedTopic(models.Model):
    """A topic that a person has turned off on one channel. It goes with their login, as on "Admit as"."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    channel = models.CharField(max_length=10)
    topic = models.CharField(max_length=10, choices=Topic)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "channel", "topic"], name="muted_once")]

    def __str__(self) -> str:
        return f"No {self.topic} by {self.channel}"
