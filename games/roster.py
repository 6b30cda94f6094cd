"""Who the names in a Castle's files are. An import reaches no player of any other Castle."""

from collections import defaultdict
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.names import clean_name, search_form
from castles.models import Castle, Membership
from games.models import ImportedName


@lru_cache(maxsize=50_000)
def name_key(typed: str) -> str:
    return clean_name(typed).casefold()


class Roster:
    """Call `player` for every name, then `save` to store the new ones."""

    def __init__(self, castle: Castle) -> None:
        self.new_players: list[Player] = []
        self.shared_names: set[str] = set()
        self._castle = castle
        joined = castle.memberships.filter(joined_at__isnull=False).select_related("player")
        self.memberships = {each.player_id: each for each in joined}
        self._remembered = {each.name: each.player for each in castle.imported_names.select_related("player")}
        self._learned: dict[str, Player] = {}
        self._namesakes: defaultdict[str, list[Player]] = defaultdict(list)
        for membership in self.memberships.values():
            self._namesakes[membership.player.name.casefold()].append(membership.player)

    def player(self, typed: str) -> Player:
        key = name_key(typed)
        if known := self._remembered.get(key) or self._learned.get(key):
            if any(each != known for each in self._namesakes[key]):
                self.shared_names.add(clean_name(typed))
            return known
        name, namesakes = clean_name(typed), self._namesakes[key]
        if len(namesakes) > 1:
            raise ValidationError(
                _("Several members are called %(name)s. Rename one first.") % {"name": name}
            )
        if not namesakes:
            self.new_players.append(Player(name=name, search_name=search_form(name)))
        self._learned[key] = namesakes[0] if namesakes else self.new_players[-1]
        return self._learned[key]

    def save(self) -> None:
        Player.objects.bulk_create(self.new_players, batch_size=1000)
        admitted = {"castle": self._castle, "status": Membership.Status.ADMITTED, "joined_at": timezone.now()}
        Membership.objects.bulk_create(
            (Membership(player=each, **admitted) for each in self.new_players), 1000
        )
        names = (
            ImportedName(castle=self._castle, name=key, player=each) for key, each in self._learned.items()
        )
        ImportedName.objects.bulk_create(names, batch_size=1000)
