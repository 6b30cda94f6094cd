"""Who belongs to and organizes which Castle, and what a viewer may fetch.

Anything that a viewer may not know of raises Http404, exactly as if it did not exist.
"""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Gone, Player, Privacy
from accounts.names import normalize_for_search
from castles.models import Castle, Invitation, Membership
from core.request_cache import cache_per_request, has_request_cache
from core.typed_codes import normalize_code


@cache_per_request
def _get_roles(player: Player) -> dict[int, str]:
    """Return the player's role in each Castle that has admitted them, by the Castle's id."""
    if has_request_cache(player):
        # Nearly every page reads these anyway.
        own = list_own_memberships(player)
        return {each.castle_id: each.role for each in own if each.status == Membership.Status.ADMITTED}
    return dict(player.memberships.admitted().values_list("castle", "role"))


def get_castle_ids(player: Player) -> list[int]:
    """Return the ids of the Castles that the player is a member of.

    It is a list because a subquery inside an OR would make PostgreSQL scan a whole table.
    """
    return list(_get_roles(player))


def get_organized_castle_ids(player: Player) -> list[int]:
    return [castle for castle, role in _get_roles(player).items() if role == Membership.Role.ORGANIZER]


@cache_per_request
def get_family_ids(player: Player) -> list[int]:
    """Return the ids of the player and their wards."""
    return [player.pk, *player.wards.values_list("pk", flat=True)]


def get_family_castle_ids(player: Player) -> list[int]:
    """Return the ids of the Castles that the player or one of their wards is a member of."""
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
    """Return the Castle if the viewer or one of their wards is a member. Raise Http404 otherwise."""
    return get_object_or_404(get_family_castles(viewer), slug=slug)


def get_organized_castles(player: Player) -> list[Castle]:
    organized_ids = get_organized_castle_ids(player)
    return (
        [each.castle for each in list_own_memberships(player) if each.castle_id in organized_ids]
        if organized_ids
        else []
    )


def get_castle_as_member(viewer: Player, slug: str) -> Castle:
    return get_object_or_404(get_castles(viewer), slug=slug)


def get_castle_as_organizer(viewer: Player, slug: str) -> Castle:
    """Return the Castle. Raise Http404 for a non-member, and PermissionDenied for an ordinary member."""
    castle = get_castle_as_member(viewer, slug)
    require_organizer(viewer, castle)
    return castle


def is_member(player: Player, castle: Castle) -> bool:
    return castle.pk in _get_roles(player)


def is_organizer(player: Player, castle: Castle) -> bool:
    return castle.pk in get_organized_castle_ids(player)


def require_organizer(actor: Player, castle: Castle) -> None:
    if not is_organizer(actor, castle):
        raise PermissionDenied(_("Only an organizer of this Castle can do that."))


def require_open(castle: Castle) -> None:
    """Raise ValidationError if the Castle is closed. Call it before adding anything new to the Castle."""
    if castle.is_closed:
        message = _("%(castle)s is closed. An organizer can reopen it under Manage.") % {"castle": castle}
        raise ValidationError(message, code="castle_closed")


def get_castles_with_authority(organizer: Player, player: Player) -> QuerySet[Castle]:
    """Return the organizer's Castles that the player is a member of.

    If the player is a member of no Castle at all, those that they have left count instead.
    """
    joined = player.memberships.filter(joined_at__isnull=False, player__gone="")
    is_in_no_castle = ~Exists(player.memberships.admitted())
    memberships = joined.filter(
        Q(status=Membership.Status.ADMITTED) | is_in_no_castle, castle__in=get_organized_castle_ids(organizer)
    )
    return Castle.objects.filter(pk__in=memberships.values("castle")).order_by("pk")


def may_decide_for(actor: Player, player: Player) -> bool:
    """Return whether the actor may decide on the player's level, ladder class and personal data.

    The player or their guardian may. An organizer may only if the player has no login and no guardian.
    """
    return actor.acts_for(player) if player.has_voice else get_castles_with_authority(actor, player).exists()


def require_may_decide_for(actor: Player, player: Player) -> None:
    if not may_decide_for(actor, player):
        raise PermissionDenied(
            _("That is a player's own choice. An organizer makes it for those with no login.")
        )


def has_approver(player: Player, castles: list[int]) -> bool:
    """Return whether one of these Castles has an organizer besides the player and their guardian."""
    organizers = Membership.objects.organizers().filter(castle__in=castles)
    return organizers.exclude(player__in=[player.pk, player.guardian_id or 0]).exists()


def get_members(castle: Castle, search: str = "") -> QuerySet[Player]:
    players = Player.objects.filter(pk__in=castle.memberships.admitted().values("player"))
    return players.filter(search_name__contains=normalize_for_search(search)).order_by("search_name", "pk")


def get_current_memberships(castle: Castle) -> QuerySet[Membership]:
    """Return the memberships of the Castle's members and applicants, by name."""
    return (
        castle.memberships.exclude(status=Membership.Status.LEFT)
        .select_related("player")
        .order_by("player__search_name", "pk")
    )


def get_listed_memberships(castle: Castle) -> QuerySet[Membership]:
    """Return the memberships of the Castle's members, applicants and former members, by name."""
    listed = castle.memberships.filter(Q(joined_at__isnull=False) | Q(status=Membership.Status.ASKED))
    return listed.filter(player__gone="").select_related("player").order_by("player__search_name", "pk")


def get_removed_without_login(castle: Castle) -> QuerySet[Membership]:
    """Return the memberships of former members who have no login and no guardian."""
    former = castle.memberships.filter(status=Membership.Status.LEFT, joined_at__isnull=False)
    return former.filter(player__user=None, player__guardian=None, player__gone="").select_related("player")


def list_own_memberships(player: Player) -> list[Membership]:
    """Return the player's memberships and applications, without those of their wards."""
    return [each for each in list_family_memberships(player) if each.player_id == player.pk]


def get_family_memberships(player: Player) -> QuerySet[Membership]:
    """Return the memberships and applications of the player and their wards."""
    memberships = Membership.objects.filter(player__in=get_family_ids(player))
    return (
        memberships.exclude(status=Membership.Status.LEFT).select_related("player", "castle").order_by("pk")
    )


@cache_per_request
def list_family_memberships(player: Player) -> list[Membership]:
    """Return `get_family_memberships` as a list, which is cached for the request."""
    return list(get_family_memberships(player))


def get_applicants(organizer: Player) -> QuerySet[Membership]:
    """Return the open applications to the Castles that this player organizes."""
    applications = Membership.objects.filter(
        castle__in=get_organized_castle_ids(organizer), status=Membership.Status.ASKED
    )
    return applications.select_related("player__guardian", "castle").order_by("pk")


def annotate_namesakes(applicants: QuerySet[Membership]) -> QuerySet[Membership]:
    """Return the applications with `has_namesake`, which is true if a member with a voice has that name.

    Such an applicant is often that member, applying again after losing their phone.
    """
    namesakes = (
        Membership.objects.admitted()
        .filter(castle=OuterRef("castle"), player__search_name=OuterRef("player__search_name"))
        .exclude(player__user=None, player__guardian=None)
    )
    return applicants.annotate(has_namesake=Exists(namesakes))


def get_membership(actor: Player, slug: str, player_id: int) -> Membership:
    """Return a membership or application: the actor's own, a ward's, or any in a Castle they organize."""
    if membership := get_family_memberships(actor).filter(castle__slug=slug, player=player_id).first():
        return membership
    return get_object_or_404(get_current_memberships(get_castle_as_organizer(actor, slug)), player=player_id)


def get_invitation(code: str) -> Invitation:
    """Return the invitation with this code, however it was typed. Raise Http404 if there is none."""
    return get_object_or_404(Invitation.objects.select_related("castle"), code=normalize_code(code))


def get_known_players(viewer: Player | None) -> QuerySet[Player]:
    """Return the players whose existence the viewer may know of.

    They are public players, the viewer's family, and present and former members of the family's Castles. An
    organizer also knows the guardians of their members.
    """
    known = Q(privacy=Privacy.PUBLIC) & (Q(user__isnull=False) | Q(guardian__isnull=False))
    if viewer:
        fellow_members = Membership.objects.filter(
            castle__in=get_family_castle_ids(viewer), joined_at__isnull=False
        )
        known |= Q(pk=viewer.pk) | Q(guardian=viewer) | Q(pk__in=fellow_members.values("player"))
        if organized_ids := get_organized_castle_ids(viewer):
            members = Membership.objects.admitted().filter(castle__in=organized_ids)
            known |= Q(pk__in=members.values("player__guardian"))
    return Player.objects.filter(known).exclude(gone=Gone.MERGED)


def get_nameable_opponents(viewer: Player | None) -> QuerySet[Player]:
    """Return the known players whom another player's page may name, in a game outside the viewer's Castles.

    A Castle's public pages link to such pages, so these name no junior or unnamed member to a stranger.
    """
    memberships = Membership.objects.filter(player=OuterRef("pk"))
    is_nameable = ~Q(Exists(memberships.filter(Q(is_junior=True) | Q(is_unnamed=True))))
    if viewer:
        shared = memberships.filter(castle__in=get_family_castle_ids(viewer), joined_at__isnull=False)
        is_nameable |= Q(Exists(shared)) | Q(pk=viewer.pk) | Q(guardian=viewer)
    return get_known_players(viewer).filter(is_nameable)


def get_player(viewer: Player | None, player_id: int) -> Player:
    """Return the player. Raise Http404 unless they are among `get_known_players`."""
    if viewer and viewer.pk == player_id:
        return viewer
    return get_object_or_404(get_known_players(viewer), pk=player_id)
