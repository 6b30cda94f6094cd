"""Fetch things for a viewer. What they may not know of is missing, exactly like what does not exist."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Gone, Player, Privacy
from accounts.names import search_form
from accounts.remembering import remembered
from castles.models import Castle, Invitation, Membership, only_chess


@remembered
def _roles(player: Player) -> dict[int, str]:
    return dict(player.memberships.admitted().values_list("castle", "role"))


def castle_ids(player: Player) -> list[int]:
    """A list and not a subquery, which beside an OR would make PostgreSQL read a whole table."""
    return list(_roles(player))


def run_castle_ids(player: Player) -> list[int]:
    return [castle for castle, role in _roles(player).items() if role == Membership.Role.ORGANIZER]


@remembered
def family_ids(player: Player) -> list[int]:
    """Theirs, and those of the players they look after."""
    return [player.pk, *player.wards.values_list("pk", flat=True)]


def family_castle_ids(player: Player) -> list[int]:
    """The Castles that they, or a player they look after, have been admitted to."""
    return sorted(
        {each.castle_id for each in family_places(player) if each.status == Membership.Status.ADMITTED}
    )


def castles_of(player: Player | None) -> QuerySet[Castle]:
    return Castle.objects.filter(pk__in=castle_ids(player) if player else []).order_by("name", "pk")


def family_castles(player: Player) -> QuerySet[Castle]:
    return Castle.objects.filter(pk__in=family_castle_ids(player)).order_by("name", "pk")


def castle_for_family(viewer: Player, slug: str) -> Castle:
    """For what a guardian does on a ward's behalf, without being a member."""
    return get_object_or_404(family_castles(viewer), slug=slug)


def castles_run_by(player: Player) -> list[Castle]:
    run = run_castle_ids(player)
    return [each.castle for each in memberships_of(player) if each.castle_id in run] if run else []


def castle_for_member(viewer: Player, slug: str) -> Castle:
    return get_object_or_404(castles_of(viewer), slug=slug)


def castle_for_organizer(viewer: Player, slug: str) -> Castle:
    castle = castle_for_member(viewer, slug)
    require_organizer(viewer, castle)
    return castle


def is_member(player: Player, castle: Castle) -> bool:
    return castle.pk in _roles(player)


def is_organizer(player: Player, castle: Castle) -> bool:
    return castle.pk in run_castle_ids(player)


def require_organizer(actor: Player, castle: Castle) -> None:
    if not is_organizer(actor, castle):
        raise PermissionDenied(_("Only an organizer of this Castle can do that."))


def require_open(castle: Castle) -> None:
    """Call it before adding a member, a night, a game or an import."""
    if castle.is_closed:
        message = _("%(castle)s is closed. An organizer can reopen it under Manage.") % {"castle": castle}
        raise ValidationError(message, code="castle_closed")


def castles_over(organizer: Player, player: Player) -> QuerySet[Castle]:
    """Return the organizer's Castles that the player is in or, if they are now in none, was in."""
    places = player.memberships.filter(joined_at__isnull=False, player__gone="")
    is_nowhere = ~Exists(player.memberships.admitted())
    theirs = places.filter(
        Q(status=Membership.Status.ADMITTED) | is_nowhere, castle__in=run_castle_ids(organizer)
    )
    return Castle.objects.filter(pk__in=theirs.values("castle")).order_by("pk")


def may_decide_for(actor: Player, player: Player) -> bool:
    """On their level, their ladder class and their data."""
    return actor.acts_for(player) if player.has_voice else castles_over(actor, player).exists()


def require_may_decide_for(actor: Player, player: Player) -> None:
    if not may_decide_for(actor, player):
        raise PermissionDenied(
            _("That is a player's own choice. An organizer makes it for those with no login.")
        )


def has_approver(player: Player, castles: list[int]) -> bool:
    """Whether one of these Castles has an organizer besides the player and their guardian."""
    organizers = Membership.objects.organizers().filter(castle__in=castles)
    return organizers.exclude(player__in=[player.pk, player.guardian_id or 0]).exists()


def members_of(castle: Castle, search: str = "") -> QuerySet[Player]:
    players = Player.objects.filter(pk__in=castle.memberships.admitted().values("player"))
    return players.filter(search_name__contains=search_form(search)).order_by("search_name", "pk")


def current_memberships(castle: Castle) -> QuerySet[Membership]:
    """Members and applicants."""
    return (
        castle.memberships.exclude(status=Membership.Status.LEFT)
        .select_related("player")
        .order_by("player__search_name", "pk")
    )


def removed_without_login(castle: Castle) -> QuerySet[Membership]:
    """Former members for whom only an organizer can act."""
    former = castle.memberships.filter(status=Membership.Status.LEFT, joined_at__isnull=False)
    return former.filter(player__user=None, player__guardian=None, player__gone="").select_related("player")


def memberships_of(player: Player) -> list[Membership]:
    """Where they are a member, or have asked to be."""
    return [each for each in family_places(player) if each.player_id == player.pk]


def family_memberships(player: Player) -> QuerySet[Membership]:
    """Their own, and those of the players they look after. Applications too."""
    theirs = Membership.objects.filter(player__in=family_ids(player))
    return theirs.exclude(status=Membership.Status.LEFT).select_related("player", "castle").order_by("pk")


@remembered
def family_places(player: Player) -> list[Membership]:
    """`family_memberships`, fetched."""
    return list(family_memberships(player))


def applicants_for(organizer: Player) -> QuerySet[Membership]:
    asking = Membership.objects.filter(castle__in=run_castle_ids(organizer), status=Membership.Status.ASKED)
    return asking.select_related("player", "castle").order_by("pk")


def with_namesakes(applicants: QuerySet[Membership]) -> QuerySet[Membership]:
    """Someone who has lost their phone often asks again."""
    alike = Membership.objects.admitted().filter(
        castle=OuterRef("castle"), player__search_name=OuterRef("player__search_name")
    )
    return applicants.annotate(has_namesake=Exists(alike))


def membership_for(actor: Player, slug: str, player_id: int) -> Membership:
    """One's own membership, even before admission; or, for an organizer, anyone's in their Castle."""
    if found := family_memberships(actor).filter(castle__slug=slug, player=player_id).first():
        return found
    return get_object_or_404(current_memberships(castle_for_organizer(actor, slug)), player=player_id)


def invitation_with(code: str) -> Invitation:
    typed = "".join(filter(str.isalnum, code.upper()))
    return get_object_or_404(Invitation.objects.select_related("castle"), code=typed)


def players_known_to(viewer: Player | None) -> QuerySet[Player]:
    """Public players, one's own, and those who are or were in a Castle of one's own or of a ward.

    An organizer also knows the guardians of their members.
    """
    known = Q(privacy=Privacy.PUBLIC) & (Q(user__isnull=False) | Q(guardian__isnull=False))
    if viewer:
        alongside = Membership.objects.filter(castle__in=family_castle_ids(viewer), joined_at__isnull=False)
        known |= Q(pk=viewer.pk) | Q(guardian=viewer) | Q(pk__in=alongside.values("player"))
        if run := run_castle_ids(viewer):
            members = Membership.objects.admitted().filter(castle__in=run)
            known |= Q(pk__in=members.values("player__guardian"))
    return Player.objects.filter(known).exclude(gone=Gone.MERGED)


def player_for(viewer: Player | None, player_id: int) -> Player:
    if viewer and viewer.pk == player_id:
        return viewer
    return get_object_or_404(players_known_to(viewer), pk=player_id)


def discipline_at(castle: Castle, wanted: str | None) -> str:
    """For a page's tabs: the one asked for, if the Castle plays it."""
    return wanted if wanted and wanted in castle.disciplines else castle.main_discipline


def require_played_at(castle: Castle, discipline: str | None) -> str:
    if discipline and discipline not in castle.disciplines:
        message = _("%(castle)s does not play %(game)s.") % {"castle": castle, "game": discipline}
        raise ValidationError(message, code="wrong_discipline")
    return discipline or castle.main_discipline


def disciplines_of(viewer: Player | None, player: Player) -> list[str]:
    """Those of the Castles that the two share or, failing that, of all the player's.

    One that a Castle has dropped stays for as long as the player has games of it there.
    """
    castles = Castle.objects.filter(pk__in=player.memberships.values("castle")).order_by("pk")
    shared = (
        []
        if viewer is None or viewer.acts_for(player)
        else list(castles.filter(pk__in=family_castle_ids(viewer)))
    )
    places = shared or list(castles)
    as_first, as_second = (
        Castle.objects.filter(pk__in=[each.pk for each in places], **{f"games__{side}": player}).values_list(
            "games__discipline", flat=True
        )
        for side in ("first", "second")
    )
    offered = [name for castle in places for name in castle.disciplines]
    return list(dict.fromkeys([*offered, *sorted(as_first.union(as_second))])) or only_chess()
