from accounts.models import Player
from castles import news
from castles.models import AuditEntry, Castle

Action = AuditEntry.Action


def log(castle: Castle | None, actor: Player | None, action: Action, player: Player | None = None) -> None:
    AuditEntry.objects.create(castle=castle, actor=actor, action=action, player=player)
    if castle:
        news.announce(castle.pk)
