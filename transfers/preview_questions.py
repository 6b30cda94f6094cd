"""The preview's questions about who a name in a file is. They are lists, because they are stored as JSON."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import Player
from accounts.names import add_player_number
from castles.access import get_members
from castles.models import Castle
from transfers.imported_players import Roster, make_name_key
from transfers.similar_names import find_similar_names, sort_by_spelling


def ask_about_new_names(castle: Castle, roster: Roster) -> Iterator[list[Any]]:
    """Yield `[key, name, choices]` for each new name that is like a member's, or like a better spelling."""
    members: dict[str, list[Player]] = {}
    for member in get_members(castle):
        members.setdefault(member.name, []).append(member)
    new = [each.name for each in roster.new_players]
    ranked = sort_by_spelling(new, lambda name: roster.uses[make_name_key(name)])
    place = {name: index for index, name in enumerate(ranked)}
    like_members, like_new = find_similar_names(new, members), find_similar_names(new, new)
    for name in new:
        choices: list[tuple[int | str, str]] = [
            (member.pk, _describe_player(castle, member) if len(members[alike]) > 1 else str(member))
            for alike in like_members.get(name, [])
            for member in members[alike]
        ]
        choices += ((alike, alike) for alike in like_new.get(name, []) if place[alike] < place[name])
        if choices:
            yield [make_name_key(name), name, choices]


def ask_about_namesakes(castle: Castle, roster: Roster) -> Iterator[list[Any]]:
    """Yield `[key, name, choices, id of whom it meant before]` for each name that fits several players."""
    for key, (name, players, meant_before) in roster.shared_names.items():
        choices = [(each.pk, _describe_player(castle, each)) for each in players]
        yield [key, name, choices, meant_before.pk if meant_before else None]


def _describe_player(castle: Castle, player: Player) -> str:
    """Return what helps an organizer to tell a player from a namesake."""
    games = castle.games.of(player).count()
    parts = [add_player_number(player.name, player.pk), ngettext("%d game", "%d games", games) % games]
    return " · ".join([*parts, _("login")] if player.has_login else parts)
