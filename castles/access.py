"""Fetch things for a viewer. What they may not know of is missing, exactly like what does not exist."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Gone, Player, Privacy
from accounts.names import normalize_for_search
from castles.models import Castle, Invitation, Membership
from core.request_cache import cache_per_request
from core.typed_codes import normalize_code


@cache_per_request
def _roles(player: Player) -> dict[int, str]:
    return dict(player.memberships.admitted().values_list("castle", "role"))


def get_castle_ids(player: Player) -> list[int]:
    """A list and not a subquery, which beside an OR would make PostgreSQL read a whole table."""
    return list(_roles(player))


def get_organized_castle_ids(player: Player) -> list[int]:
    return [castle for castle, role in _roles(player).items() if role == Membership.Role.ORGANIZER]


@cache_per_request
def get_family_ids(player: Player) -> list[int]:
    """Theirs, and those of the players they look after."""
    return [player.pk, *player.wards.values_list("pk", flat=True)]


def get_family_castle_ids(player: Player) -> list[int]:
    """The Castles that they, or a player they look after, have been admitted to."""
    return sorted(
        {
            each.castle_id
            for each in list_family_memberships(player)
            if each.status == Membership.Status.ADMITTED
        }
    )


def get_castles(player: Player | None) -> QuerySet[Castle]:
    return Castle.objects.filter(pk__in=get_castle_ids(player) if player else []).order_by("name", "pk")


def get_family_castles(player: Player) -> QuerySet[Castle]:
    return Castle.objects.filter(pk__in=get_family_castle_ids(player)).order_by("name", "pk")


def get_castle_as_family(viewer: Player, slug: str) -> Castle:
    """For what a guardian does on a ward's behalf, without being a member."""
    return get_object_or_404(get_family_castles(viewer), slug=slug)


def get_organized_castles(player: Player) -> list[Castle]:
    run = get_organized_castle_ids(player)
    return [each.castle for each in list_own_memberships(player) if each.castle_id in run] if run else []


def get_castle_as_member(viewer: Player, slug: str) -> Castle:
    return get_object_or_404(get_castles(viewer), slug=slug)


def get_castle_as_organizer(viewer: Player, slug: str) -> Castle:
    castle = get_castle_as_member(viewer, slug)
    require_organizer(viewer, castle)
    return castle


def is_member(player: Player, castle: Castle) -> bool:
    return castle.pk in _roles(player)


def is_organizer(player: Player, castle: Castle) -> bool:
    return castle.pk in get_organized_castle_ids(player)


def require_organizer(actor: Player, castle: Castle) -> None:
    if not is_organizer(actor, castle):
        raise PermissionDenied(_("Only an organizer of this Castle can do that."))


def require_open(castle: Castle) -> None:
    """Call it before adding a member, a night, a game or an import."""
    if castle.is_closed:
        message = _("%(castle)s is closed. An organizer can reopen it under Manage.") % {"castle": castle}
        raise ValidationError(message, code="castle_closed")


def get_castles_with_authority(organizer: Player, player: Player) -> QuerySet[Castle]:
    """Return the organizer's Castles that the player is in or, if they are now in none, was in."""
    places = player.memberships.filter(joined_at__isnull=False, player__gone="")
    is_nowhere = ~Exists(player.memberships.admitted())
    theirs = places.filter(
        Q(status=Membership.Status.ADMITTED) | is_nowhere, castle__in=get_organized_castle_ids(organizer)
    )
    return Castle.objects.filter(pk__in=theirs.values("castle")).order_by("pk")


def may_decide_for(actor: Player, player: Player) -> bool:
    """On their level, their ladder class and their data."""
    return actor.acts_for(player) if player.has_voice else get_castles_with_authority(actor, player).exists()


def require_may_decide_for(actor: Player, player: Player) -> None:
    if not may_decide_for(actor, player):
        raise PermissionDenied(
            _("That is a player's own choice. An organizer makes it for those with no login.")
        )


def has_approver(player: Player, castles: list[int]) -> bool:
    """Whether one of these Castles has an organizer besides the player and their guardian."""
    organizers = Membership.objects.organizers().filter(castle__in=castles)
    return organizers.exclude(player__in=[player.pk, player.guardian_id or 0]).exists()


def get_members(castle: Castle, search: str = "") -> QuerySet[Player]:
    players = Player.objects.filter(pk__in=castle.memberships.admitted().values("player"))
    return players.filter(search_name__contains=normalize_for_search(search)).order_by("search_name", "pk")


def get_current_memberships(castle: Castle) -> QuerySet[Membership]:
    """Members and applicants."""
    return (
        castle.memberships.exclude(status=Membership.Status.LEFT)
        .select_related("player")
        .order_by("player__search_name", "pk")
    )


def get_removed_without_login(castle: Castle) -> QuerySet[Membership]:
    """Former members for whom only an organizer can act."""
    former = castle.memberships.filter(status=Membership.Status.LEFT, joined_at__isnull=False)
    return former.filter(player__user=None, player__guardian=None, player__gone="").select_related("player")


def list_own_memberships(player: Player) -> list[Membership]:
    """Where they are a member, or have asked to be."""
    return [each for each in list_family_memberships(player) if each.player_id == player.pk]


def get_family_memberships(player: Player) -> QuerySet[Membership]:
    """Their own, and those of the players they look after. Applications too."""
    theirs = Membership.objects.filter(player__in=get_family_ids(player))
    return theirs.exclude(status=Membership.Status.LEFT).select_related("player", "castle").order_by("pk")


@cache_per_request
def list_family_memberships(player: Player) -> list[Membership]:
    """`get_family_memberships`, fetched."""
    return list(get_family_memberships(player))


def get_applicants(organizer: Player) -> QuerySet[Membership]:
    asking = Membership.objects.filter(
        castle__in=get_organized_castle_ids(organizer), status=Membership.Status.ASKED
    )
    return asking.select_related("player", "castle").order_by("pk")


def annotate_namesakes(applicants: QuerySet[Membership]) -> QuerySet[Membership]:
    """Someone who has lost their phone often asks again."""
    alike = Membership.objects.admitted().filter(
        castle=OuterRef("castle"), player__search_name=OuterRef("player__search_name")
    )
    return applicants.annotate(has_namesake=Exists(alike))


def get_membership(actor: Player, slug: str, player_id: int) -> Membership:
    """One's own membership, even before admission; or, for an organizer, anyone's in their Castle."""
    if found := get_family_memberships(actor).filter(castle__slug=slug, player=player_id).first():
        return found
    return get_object_or_404(get_current_memberships(get_castle_as_organizer(actor, slug)), player=player_id)


def get_invitation(code: str) -> Invitation:
    return get_object_or_404(Invitation.objects.select_related("castle"), code=normalize_code(code))


def get_known_players(viewer: Player | None) -> QuerySet[Player]:
    """Public players, one's own, and those who are or were in a Castle of one's own or of a ward.

    An organizer also knows the guardians of their members.
    """
    known = Q(privacy=Privacy.PUBLIC) & (Q(user__isnull=False) | Q(guardian__isnull=False))
    if viewer:
        alongside = Membership.objects.filter(
            castle__in=get_family_castle_ids(viewer), joined_at__isnull=False
        )
        known |= Q(pk=viewer.pk) | Q(guardian=viewer) | Q(pk__in=alongside.values("player"))
        if run := get_organized_castle_ids(viewer):
            members = Membership.objects.admitted().filter(castle__in=run)
            known |= Q(pk__in=members.values("player__guardian"))
    return Player.objects.filter(known).exclude(gone=Gone.MERGED)


def get_player(viewer: Player | None, player_id: int) -> Player:
    if viewer and viewer.pk == player_id:
        return viewer
    return get_object_or_404(get_known_players(viewer), pk=player_id)
