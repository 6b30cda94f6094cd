"""How players are named on a Castle's public pages, and a member's choice to have no name there."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from accounts.models import Player, Privacy
from castles.access import is_organizer
from castles.locks import block_merges
from castles.models import Castle, Membership
from core.bulk import pack_ids


@dataclass(frozen=True)
class PublicPlayer:
    """All that a public page may know of a player."""

    name: str
    # Their own page, if it is public and shows no more of their name than this. Otherwise empty.
    url: str = ""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.url


def get_public_players(castle: Castle, player_ids: Iterable[int]) -> dict[int, PublicPlayer]:
    """Return the players as the Castle's public pages show them, by id."""
    memberships = Membership.objects.filter(player=OuterRef("pk"))
    players = Player.objects.filter(pk__in=pack_ids(player_ids)).annotate(
        # A child is a child in every Castle, whichever of them has marked it.
        is_junior=Exists(memberships.filter(is_junior=True)),
        is_named=Exists(memberships.filter(castle=castle, is_unnamed=False)),
    )
    return {each.pk: _describe(each, is_named=each.is_named, is_junior=each.is_junior) for each in players}


def _describe(player: Player, *, is_named: bool, is_junior: bool) -> PublicPlayer:
    if player.gone or not is_named:
        return PublicPlayer(_("Unnamed player"))
    if is_junior:
        return PublicPlayer(shorten_name(player.name))
    has_public_page = player.privacy == Privacy.PUBLIC and player.has_voice
    return PublicPlayer(player.name, player.get_absolute_url() if has_public_page else "")


def shorten_name(name: str) -> str:
    """Return the first name and an initial. "Ana Silva", "Silva, Ana" and "SILVA Ana" all give "Ana S."."""
    name = unicodedata.normalize("NFKC", name)
    wide = [each for each in name if each.isalpha() and unicodedata.east_asian_width(each) == "W"]
    if wide:
        # In Chinese, Japanese and Korean names, a second character could give the whole name away.
        return name if len(name) == 1 else f"{wide[0]}…"
    family, comma, given = name.replace(".", ". ").partition(",")
    words = [*given.split()[:1], *family.split()] or [name]
    if len(words) == 1:
        return words[0]
    capitals = "".join(takewhile(lambda word: word.isupper() and len(word.rstrip(".")) > 1, words))
    if capitals and not (comma or words[-1].isupper()):
        first = next(word for word in words if not word.isupper())
        # A few capitals may be a family name, as in "KIM Ana", or initials, as in "AJP Silva".
        return f"{first} {capitals[0]}." if len(capitals) > 3 else f"{capitals[0]}. {first[0]}."
    initial = next((letter for letter in words[-1] if letter.isalpha()), "")
    return f"{words[0]} {initial.upper()}." if initial else words[0]


@transaction.atomic
def set_unnamed(*, actor: Player, membership: Membership, is_unnamed: bool) -> None:
    """Choose whether the public pages name this present or former member.

    It is the choice of the player or their guardian or, if they have no voice, of an organizer. Raise
    PermissionDenied for anybody else.
    """
    castle, player = membership.castle, membership.player
    block_merges(castle, player)
    if not (actor.acts_for(player) if player.has_voice else is_organizer(actor, castle)):
        raise PermissionDenied(
            _("That is a player's own choice. An organizer makes it for those with no login.")
        )
    membership.is_unnamed = is_unnamed
    membership.save(update_fields=["is_unnamed"])
