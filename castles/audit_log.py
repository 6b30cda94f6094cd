from accounts.models import Player
from castles import change_stamps
from castles.models import AuditEntry, Castle, Membership

Action = AuditEntry.Action


def log_action(
    castle: Castle | None, actor: Player | None, action: Action, player: Player | None = None
) -> None:
    AuditEntry.objects.create(castle=castle, actor=actor, action=action, player=player)
    if castle:
        change_stamps.mark_castle_changed(castle.pk)


def log_in_player_castles(about: Player, actor: Player, action: Action, player: Player | None = None) -> None:
    """Log it in every Castle of this player's or, for a guardian who is no member, of their wards'."""
    admitted = Membership.objects.admitted()
    places = admitted.filter(player=about) or admitted.filter(player__guardian=about)
    for castle in {each.castle for each in places}:
        log_action(castle, actor, action, player)
