"""Matches the names in a file to a Castle's players. A player of another Castle is never matched."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Gone, Player
from accounts.names import add_player_number, clean_name, normalize_for_search
from castles.models import Castle, Membership
from core.bulk import pack_ids
from core.hashing import make_digest

# The importer's answers. For a name's key: the id of the member that it is, or another name in the file.
SameAs = Mapping[str, int | str]


@lru_cache(maxsize=50_000)
def make_name_key(typed: str) -> str:
    """Return a digest of a name. It lets an import recognise an erased player without storing their name."""
    return _hash_name(clean_name(typed))


def _hash_name(name: str) -> str:
    return make_digest("name", name.casefold())


class SharedName(NamedTuple):
    """A name in a file that fits several players."""

    name: str
    players: list[Player]
    # Whom it meant in an earlier file. It means them again, unless the importer says otherwise.
    meant_before: Player | None


class Roster:
    """A Castle's players by name, and the new players that a file needs.

    Call `find_player` for every name, and then `keep_names` with the names in the rows to import.
    """

    def __init__(self, castle: Castle, same_as: SameAs | None = None) -> None:
        self.new_players: list[Player] = []
        self.shared_names: dict[str, SharedName] = {}
        # How often each name occurs in the rows to import, by its key.
        self.uses: Counter[str] = Counter()
        self._castle, self._same_as = castle, dict(same_as or {})
        self._found: dict[str, Player] = {}

        joined = castle.memberships.filter(joined_at__isnull=False).exclude(player__gone=Gone.MERGED)
        self.memberships = {each.player_id: each for each in joined.select_related("player").order_by("pk")}
        names = castle.imported_names.exclude(player__gone=Gone.MERGED).select_related("player")
        self._remembered = {each.key: each.player for each in names}
        members = [each.player for each in self.memberships.values()]
        others = self._list_players_without_membership()
        self._players = [*members, *others]
        self._by_name = _group_by_name_key(others) | _group_by_name_key(members)
        self._by_numbered_name = {
            _hash_name(add_player_number(each.name, each.pk)): each for each in self._players
        }

    def _list_players_without_membership(self) -> list[Player]:
        """Return those who have games here but no membership. An export names them, and can be read back."""
        games = self._castle.games
        ids = {pk for (pk,) in games.values_list("first").union(games.values_list("second"))}
        return list(
            Player.objects.filter(pk__in=pack_ids(ids - self.memberships.keys())).exclude(gone=Gone.MERGED)
        )

    def find_ambiguous_ids(self) -> set[int]:
        """Return the players whom a file has to name with their number, or the name could mean another."""
        return {
            player.pk
            for key, players in _group_by_name_key(self._players).items()
            for player in players
            if len(players) > 1 or self._remembered.get(key, player) != player
        }

    def find_player(self, typed: str) -> Player:
        """Return the player with this name, or a new, unsaved one.

        Raises ValidationError if the name is not valid, or if the importer has to say whom it means.
        """
        key = make_name_key(typed)
        if key not in self._found:
            self._found[key] = self._match_name(key, clean_name(typed))
        return self._found[key]

    def is_known(self, typed: str) -> bool:
        """Return whether the name fits a player, or the importer or an id has said whom it means."""
        with suppress(ValidationError):
            key = make_name_key(typed)
            known = self._by_name, self._by_numbered_name, self._remembered, self._same_as, self._found
            return any(key in names for names in known)
        return False

    def find_known_player(self, typed: str) -> Player | None:
        """Return the player whom a known name means. Unlike `find_player`, it makes nobody new."""
        with suppress(ValidationError):
            return self.find_player(typed) if self.is_known(typed) else None
        return None

    def recognise(self, typed: str, player: Player) -> None:
        """Make an unknown name mean this player. Raises ValidationError if the name is not valid."""
        self._found[make_name_key(typed)] = player

    def _match_name(self, key: str, name: str) -> Player:
        fitting, known = self._by_name.get(key, []), self._remembered.get(key)
        if known and known not in fitting:
            # Once a player has left under another name, their old name is free for a member who has it.
            known, fitting = (
                (None, fitting) if fitting and self._has_left(known) else (known, [known, *fitting])
            )
        if not known and key in self._by_numbered_name:
            return self._by_numbered_name[key]
        if len(fitting) > 1:
            self.shared_names[key] = SharedName(name, fitting, known)
            return self._choose_namesake(self.shared_names[key], self._same_as.get(key))
        if known:
            return known
        if key in self._same_as:
            return self._follow_answer(key, name)
        return fitting[0] if fitting else Player(name=name, search_name=normalize_for_search(name))

    def _choose_namesake(self, shared: SharedName, answer: int | str | None) -> Player:
        if chosen := next((each for each in shared.players if each.pk == answer), shared.meant_before):
            return chosen
        message = _("Several members are called %(name)s. Say which: %(choices)s.")
        choices = ", ".join(add_player_number(each.name, each.pk) for each in shared.players)
        raise ValidationError(message % {"name": shared.name, "choices": choices})

    def _follow_answer(self, key: str, name: str) -> Player:
        answer = self._same_as[key]
        if isinstance(answer, str):
            # Deleting the answer stops an endless loop between two names that point at each other.
            del self._same_as[key]
            return self.find_player(answer)
        if answer not in self.memberships:
            raise ValidationError(_("The member chosen for %s is no longer here. Choose again.") % name)
        return self.memberships[answer].player

    def _has_left(self, player: Player) -> bool:
        membership = self.memberships.get(player.pk)
        return membership is None or membership.status == Membership.Status.LEFT

    def keep_names(self, names: Iterable[str]) -> None:
        """Fill in `new_players` and `uses`. A name only in rejected or skipped rows makes no player."""
        spellings = Counter(names)
        # Keyed by id(), because an unsaved model cannot be hashed.
        new = {id(player): player for typed in spellings if (player := self.find_player(typed)).pk is None}
        self.new_players = list(({id(each): each for each in self.new_players} | new).values())
        for typed, count in spellings.most_common():
            key, player = make_name_key(typed), self.find_player(typed)
            # Among spellings that differ only in case, a new player gets the commonest.
            if player.pk is None and key not in self.uses and key == make_name_key(player.name):
                player.name = clean_name(typed)
            self.uses[key] += count

    def list_learned_names(self) -> list[tuple[str, Player]]:
        """Return the keys to remember for later imports, each with its player. New players need ids first."""
        return [(key, each) for key, each in self._found.items() if each.pk and key not in self._remembered]


def _group_by_name_key(players: Iterable[Player]) -> dict[str, list[Player]]:
    found: defaultdict[str, list[Player]] = defaultdict(list)
    for player in players:
        found[_hash_name(player.name)].append(player)
    return dict(found)
