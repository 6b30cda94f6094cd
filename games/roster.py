"""Who the names in a Castle's files are. An import reaches no player of any other Castle."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.names import clean_name, numbered, search_form
from accounts.tokens import digest
from castles.models import Castle, Membership
from games.models import Import, ImportedName

SameAs = Mapping[str, int | str]
"""For a name's key: the member that it is, or another name in the same file."""


@lru_cache(maxsize=50_000)
def name_key(typed: str) -> str:
    """A digest, so that an erased player is still recognised while their name is kept nowhere."""
    return digest("name", clean_name(typed).casefold())


class Roster:
    """Call `player` for every name, then `save` to store the new ones."""

    def __init__(self, castle: Castle, same_as: SameAs | None = None) -> None:
        self.new_players: list[Player] = []
        self.shared_names: set[str] = set()
        self._castle, self._same_as = castle, dict(same_as or {})
        joined = castle.memberships.filter(joined_at__isnull=False).select_related("player")
        self.memberships = {each.player_id: each for each in joined}
        self._remembered = {each.key: each.player for each in castle.imported_names.select_related("player")}
        self._met: dict[str, Player] = {}
        self._namesakes: defaultdict[str, list[Player]] = defaultdict(list)
        for membership in self.memberships.values():
            self._namesakes[name_key(membership.player.name)].append(membership.player)
        self._numbered = {
            name_key(numbered(each.player.name, pk)): each.player for pk, each in self.memberships.items()
        }

    def player(self, typed: str) -> Player:
        key = name_key(typed)
        if key not in self._met:
            self._met[key] = self._find(key, clean_name(typed))
        return self._met[key]

    def _find(self, key: str, name: str) -> Player:
        namesakes = self._namesakes[key]
        known = self._remembered.get(key)
        if known and not (namesakes and known not in namesakes and self._has_left(known)):
            if any(each != known for each in namesakes):
                self.shared_names.add(name)
            return known
        if key in self._numbered:
            return self._numbered[key]
        # Taken out as it is used, so that two names which point at each other do not go round.
        answer = self._same_as.pop(key, None)
        if isinstance(answer, str):
            return self.player(answer)
        if answer in self.memberships:
            return self.memberships[answer].player
        if len(namesakes) > 1:
            raise ValidationError(
                _("Several members are called %(name)s. Rename one first.") % {"name": name}
            )
        if not namesakes:
            self.new_players.append(Player(name=name, search_name=search_form(name)))
        return namesakes[0] if namesakes else self.new_players[-1]

    def _has_left(self, player: Player) -> bool:
        membership = self.memberships.get(player.pk)
        return membership is None or membership.status == Membership.Status.LEFT

    def save(self, batch: Import) -> None:
        Player.objects.bulk_create(self.new_players, batch_size=1000)
        admitted = {"castle": self._castle, "status": Membership.Status.ADMITTED, "joined_at": timezone.now()}
        Membership.objects.bulk_create(
            (Membership(player=each, **admitted) for each in self.new_players), 1000
        )
        learned = (item for item in self._met.items() if item[0] not in self._remembered)
        ImportedName.objects.bulk_create(
            (ImportedName(castle=self._castle, key=key, player=each, batch=batch) for key, each in learned),
            1000,
        )
