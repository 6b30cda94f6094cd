"""Reads and changes this release's data with the present code, and prints what `expected.json` holds."""

import json

from accounts.models import Player
from castles.models import AuditEntry, Castle, Delivery, Notice
from games.models import Game
from games.tasks import run_queued_rebuilds
from people.merges import undo_merge
from ratings.models import Rating


def count_games():
    rated = Rating.objects.filter(player__name__in=["Kept", "Twin", "Triplet"], games__gt=0)
    return dict(rated.values_list("player__name", "games"))


run_queued_rebuilds()
castle = Castle.objects.order_by("pk").first()
found = {
    "games": Game.objects.count(),
    "notices": [Notice.objects.filter(game__isnull=False).count(), Delivery.objects.count()],
    "owed_mail": sum(notice.owes_mail for notice in Notice.objects.all()),
    "gone": dict(Player.objects.exclude(gone="").values_list("name", "gone")),
    "namesakes": list(Player.objects.filter(has_namesake=True).values_list("name", flat=True)),
    "merged": count_games(),
    "log": {entry.action: entry.text for entry in AuditEntry.objects.order_by("pk")},
}
for merge in castle.merges.all():
    undo_merge(actor=castle.memberships.organizers().first().player, castle=castle, merge_id=merge.pk)
found["undone"] = count_games()
found["back"] = castle.memberships.admitted().filter(player__name__in=["Twin", "Triplet"]).count()
Notice.objects.create(to=Player.objects.first(), kind="membership", outcome="admitted")
print(json.dumps(found))
