"""A copy of what Rookery holds about one player."""

from typing import Any

from allauth.account.models import EmailAddress
from django.db.models import Q

from accounts.models import ApiToken, Player
from castles.access import require_may_decide_for
from castles.models import AuditEntry, MutedTopic
from castles.notices import get_notices
from core.languages import in_english
from core.staging import IsPublished
from games.models import TERM_NAMES, Game, Statement
from push.models import Subscription
from ratings import level_names, visibility
from ratings.models import Rung
from tournaments.models import Pairing, Tournament


@in_english()
def export_personal_data(*, actor: Player, player: Player) -> dict[str, Any]:
    """Return the player's data for a JSON download. Raise PermissionDenied unless `may_decide_for`.

    Ratings appear as the actor may see them: no number before the fifth game, and nobody else's.
    """
    require_may_decide_for(actor, player)
    term_fields = (f"{name}__name" if name in ("first", "second") else name for name in TERM_NAMES)
    notices = get_notices(player)
    if player.guardian == actor:
        # A ward has no notices of their own.
        notices |= get_notices(actor).filter(Q(player=player) | Q(game__in=Game.objects.of(player)))
    log = AuditEntry.objects.filter(Q(actor=player) | Q(player=player), IsPublished("castle__batch"))
    return {
        "name": player.name,
        "privacy": player.privacy,
        "wants_mail": player.wants_mail,
        "handicaps_from_rating": player.handicaps_from_rating,
        "guardian": player.guardian.name if player.guardian else None,
        "wards": list(player.wards.order_by("pk").values_list("name", flat=True)),
        "merged_names": list(player.duplicates.order_by("pk").values_list("name", flat=True)),
        "language": player.language,
        "browser_language": player.browser_language,
        "username": player.user.username if player.user else None,
        "email_addresses": list(
            EmailAddress.objects.filter(user__player=player).values_list("email", flat=True)
        ),
        "api_tokens": list(ApiToken.objects.filter(user__player=player).values("name", "created_at")),
        "castles": list(
            player.memberships.values(
                "castle__name",
                "status",
                "role",
                "joined_at",
                "left_at",
                "is_junior",
                "is_unnamed",
                "invitation_email",
            )
        ),
        "online_accounts": list(player.lookups.values("site", "username", "is_verified")),
        "games": list(
            Game.objects.of(player)
            .order_by("played_at", "pk")
            .values("id", "castle__name", "event", "status", *term_fields)
        ),
        "statements": [
            {
                "game": each.game_id,
                "kind": each.kind,
                "at": each.at,
                "result": each.result,
                "reason": each.reason_text,
            }
            for each in Statement.objects.filter(Q(by=player) | Q(player=player))
        ],
        "notices": [{"at": each.at, "text": str(each), "where": each.place} for each in notices],
        "log": list(log.values("castle__name", "action", "at")),
        "muted_topics": list(MutedTopic.objects.filter(user__player=player).values("channel", "topic")),
        # Without the address and its keys, which would let whoever has the file send to the browser.
        "push_subscriptions": list(
            Subscription.objects.filter(user__player=player).values("service", "created_at")
        ),
        "nights": list(player.attendance.values("night__castle__name", "night__day")),
        "tournaments": list(
            player.entries.values(
                "section__tournament__name", "section__name", "first_round", "last_round", "rating", "rank"
            )
        ),
        "byes_and_absences": list(
            Pairing.objects.published()
            .filter(first__player=player, second=None)
            .values("round__section__tournament__name", "round__number", "outcome")
        ),
        "arbiter_of": list(
            Tournament.objects.filter(panel__arbiters__player=player).values_list("name", flat=True)
        ),
        "federation_ids": list(player.federation_ids.values("federation", "number")),
        "certificates": list(player.certificates.values("castle__name", "dan", "awarded_at")),
        "ladders": list(Rung.objects.filter(player=player).values("castle__name", "joined_at", "has_left")),
        "level_requests": list(player.level_requests.values("discipline", "rank", "is_reset", "created_at")),
        "ratings": {
            discipline: {
                "level": level_names.get_level_name(player, discipline),
                "newcomer_level": level_names.get_newcomer_start_name(player, discipline),
                "resets": list(player.resets.filter(discipline=discipline).values("rank", "at")),
                "history": [vars(point) for point in visibility.get_chart_points(actor, discipline, player)],
                "recalculations": list(
                    visibility.get_visible_adjustments(actor, discipline, player).values(
                        "cause", "change", "at"
                    )
                ),
            }
            for discipline in player.ratings.values_list("discipline", flat=True)
        },
    }
