"""The row changes that combine two players, and that separate them again. Merges and claims share them."""

from django.db.models import Q

from accounts.models import Gone, Player, mark_namesakes, pick_stricter_privacy
from castles.models import Membership
from core.bulk import pack_ids
from games import newcomer_starts
from games.locks import lock_game
from games.models import Game, ImportedName, Statement
from games.statements import close_statements
from games.status import update_status
from nights import call_offs
from nights.access import get_open_nights
from nights.models import Attendance, Board, State
from people.invitation_addresses import forget_invitations
from people.merge_checks import require_one_person
from people.merge_journal import Journal
from people.player_references import DELETE, MOVE, REFERENCES
from ratings import pending_changes
from ratings.models import Cause, RankReset, StartingLevel
from tournaments.merged_entries import discard_drafts_of, list_entrants_games, list_spare_entrants
from transfers.imported_players import make_name_key
from transfers.models import Merge

Status = Membership.Status
_STRONGEST_STATUS_FIRST: list[str] = [Status.ADMITTED, Status.ASKED, Status.LEFT]


def combine_players(*, kept: Player, duplicate: Player) -> Journal:
    """Give everything of the duplicate's to the kept player, and return what an undo needs.

    The caller has checked permission, holds `lock_players_and_castles` for both, and deals with their logins.
    Raise ValidationError if the two have played each other.
    """
    require_one_person(kept, duplicate)
    journal = Journal(guardian=duplicate.guardian_id)
    Merge.objects.filter(Q(kept=duplicate) | Q(duplicate=duplicate), moved__isnull=True).delete()
    _call_off_extra_boards(kept, duplicate)
    # What is left between the two is void, or was never played.
    journal.delete(Game.objects.between(kept, duplicate))
    _close_conflicting_claims(kept, duplicate)
    spare_entrants = list_spare_entrants(kept, duplicate)
    discard_drafts_of(spare_entrants)
    journal.delete(spare_entrants)
    _combine_memberships(journal, kept, duplicate)
    _combine_attendance(kept, duplicate)
    _copy_levels(journal, kept, duplicate)
    journal.delete(newcomer_starts.prepare_merge(kept, duplicate))

    for reference in REFERENCES:
        if reference.on_merge is MOVE:
            journal.move(reference, duplicate, kept)
        elif reference.on_merge is DELETE:
            reference.get_rows(duplicate).delete()
    for side in "first_nominee", "second_nominee":
        Game.objects.of(kept).filter(**{side: kept}).update(**{side: None})
    if kept.has_voice:
        forget_invitations(kept)

    kept.privacy = pick_stricter_privacy(kept.privacy, duplicate.privacy)
    kept.handicaps_from_rating &= duplicate.handicaps_from_rating or not duplicate.has_voice
    kept.save(update_fields=["privacy", "handicaps_from_rating"])
    duplicate.gone, duplicate.merged_into, duplicate.guardian = Gone.MERGED, kept, None
    duplicate.save()
    mark_namesakes(kept.search_name)
    _queue_rating_changes(journal, journal.games, kept, duplicate)
    return journal


def separate_players(*, kept: Player, duplicate: Player, journal: Journal) -> None:
    """Undo `combine_players`. The caller has checked permission, and holds the same locks.

    Games added since the merge stay with the kept player, unless an imported file named the duplicate. The
    kept player's privacy is not loosened again.
    """
    duplicate.gone, duplicate.merged_into = "", None
    # The guardian may have claimed another player since.
    guardians = Player.objects.filter(Q(pk=journal.guardian or 0) | Q(duplicates=journal.guardian or 0))
    duplicate.guardian = guardians.filter(gone="").first()
    duplicate.save()
    games = [*journal.games, *_list_games_imported_as(duplicate, kept, journal)]
    games += list_entrants_games(journal.rows.get("tournaments.Entrant.player", []))
    _move_games(games, kept, duplicate)
    journal.undo(kept, duplicate)
    _separate_memberships(journal, kept, duplicate)
    _delete_copied_levels(journal, kept, duplicate)
    newcomer_starts.settle_after_separation(kept, duplicate)
    mark_namesakes(kept.search_name, duplicate.search_name)
    for player in kept, duplicate:
        _call_off_extra_boards(player)
    _queue_rating_changes(journal, games, kept, duplicate)


def _call_off_extra_boards(*players: Player) -> None:
    """Call off the players' boards against each other or, if there are none, all but the newest.

    A late result for such a board is still accepted.
    """
    all_boards = Board.objects.filter(Q(game__first__in=players) | Q(game__second__in=players))
    in_play = all_boards.filter(night__in=get_open_nights(), game__is_called_off=False, game__record=None)
    boards = list(in_play.select_related("game", "night"))
    against_each_other = [each for each in boards if {*each.game.players} == {*players}]
    for board in against_each_other or boards[:-1]:
        call_offs.call_off_board(board, Board.Reason.REARRANGED)


def _close_conflicting_claims(kept: Player, duplicate: Player) -> None:
    """Close the claims that would have one person play both sides of a game, or report for both."""
    for player, other in (kept, duplicate), (duplicate, kept):
        games = Game.objects.of(player).filter(record__is_open=True).distinct()
        for game in games.select_related("castle"):
            for claim in game.claims:
                speaks_for_opponent = claim.by_id == other.pk and claim.player_id != player.pk
                if speaks_for_opponent or {claim.first_id, claim.second_id} == {kept.pk, duplicate.pk}:
                    lock_game(game)
                    close_statements(game, pk=claim.pk)
                    update_status(game, None)


def _combine_memberships(journal: Journal, kept: Player, duplicate: Player) -> None:
    """Where both have a membership, give the kept player's the stronger status, role and marks."""
    for other in duplicate.memberships.all():
        if own := kept.memberships.filter(castle=other.castle_id).first():
            if _STRONGEST_STATUS_FIRST.index(other.status) < _STRONGEST_STATUS_FIRST.index(own.status):
                own.status, own.left_at = other.status, other.left_at
                own.joined_at = other.joined_at or own.joined_at
            own.joined_at = own.joined_at or other.joined_at
            own.role = other.role if other.is_organizer else own.role
            if not own.is_junior:
                (journal.marked_junior if other.is_junior else journal.both_adult).append(own.pk)
            own.is_junior |= other.is_junior
            own.is_unnamed |= other.is_unnamed
            if other.invitation_email and not own.invitation_email:
                own.invitation_email = other.invitation_email
                journal.emails.append(own.pk)
            own.save()


def _separate_memberships(journal: Journal, kept: Player, duplicate: Player) -> None:
    """Take back the copied addresses and junior marks.

    A wish to be unnamed, or a junior mark made since, may have been meant for either, so both keep it.
    """
    kept.memberships.filter(pk__in=journal.marked_junior).update(is_junior=False)
    marked_since = kept.memberships.filter(pk__in=journal.both_adult, is_junior=True)
    duplicate.memberships.filter(castle__in=list(marked_since.values_list("castle", flat=True))).update(
        is_junior=True
    )
    kept.memberships.filter(pk__in=journal.emails).update(invitation_email="")
    unnamed_at = list(kept.memberships.filter(is_unnamed=True).values_list("castle", flat=True))
    duplicate.memberships.filter(castle__in=unnamed_at).update(is_unnamed=True)


def _combine_attendance(kept: Player, duplicate: Player) -> None:
    """Where both are at an open night, keep one state: playing, or else not left, or else the newer."""

    def rank_presence(attendance: Attendance) -> tuple[object, ...]:
        return attendance.state == State.PLAYING, attendance.state != State.LEFT, attendance.since

    for other in duplicate.attendance.filter(night__closed_at=None):
        own = kept.attendance.filter(night=other.night_id).first()
        if own and rank_presence(other) > rank_presence(own):
            own.state, own.since = other.state, other.since
            own.save()


def _list_games_imported_as(duplicate: Player, kept: Player, journal: Journal) -> list[int]:
    """Return the ids of the kept player's games that a file gave under one of the duplicate's names."""
    names = ImportedName.objects.filter(pk__in=journal.rows.get("games.ImportedName.player", []))
    keys = set(names.values_list("key", flat=True)) - {make_name_key(kept.name)}
    named = Q(first=kept, first_name_key__in=keys) | Q(second=kept, second_name_key__in=keys)
    rows = Statement.objects.filter(named, game__in=Game.objects.of(kept))
    return list(rows.values_list("game", flat=True))


def _move_games(game_ids: list[int], old: Player, new: Player) -> None:
    """Replace `old` with `new` in these games and their statements.

    The journal's row ids are not enough, because a correction may have swapped the sides or added statements.
    """
    for side in "first", "second":
        Game.objects.filter(pk__in=pack_ids(game_ids), **{side: old}).update(**{side: new})
    for column in "first", "second", "player":
        Statement.objects.filter(game__in=pack_ids(game_ids), **{column: old}).update(**{column: new})


def _copy_levels(journal: Journal, kept: Player, duplicate: Player) -> None:
    """Give the kept player the duplicate's starting levels, in the disciplines where they have none.

    They are copied and not moved, so that an undo can tell whether the kept player has changed one since.
    """
    for level in duplicate.levels.exclude(discipline__in=kept.levels.values("discipline")):
        kept.levels.create(
            discipline=level.discipline, rating=level.rating, rank=level.rank, source=level.source
        )
        journal.levels.append(level.discipline)
    journal.delete(duplicate.levels.all())


def _delete_copied_levels(journal: Journal, kept: Player, duplicate: Player) -> None:
    """Delete the levels that `_copy_levels` gave the kept player, unless they have changed since."""
    for level in duplicate.levels.filter(discipline__in=journal.levels):
        kept.levels.filter(discipline=level.discipline, rating=level.rating).delete()


def _queue_rating_changes(journal: Journal, game_ids: list[int], *players: Player) -> None:
    """Queue these games, the moved rank resets and the players' starting levels for the rating worker."""
    for game in Game.objects.filter(pk__in=pack_ids(game_ids)).for_rating().iterator():
        pending_changes.queue_game(game.discipline, game.as_played(), Cause.MERGED)
    for reset in RankReset.objects.filter(pk__in=journal.rows.get("ratings.RankReset.player", [])):
        pending_changes.queue_game(reset.discipline, reset.as_played(), Cause.MERGED)
    levels = StartingLevel.objects.filter(player__in=players).values_list("discipline", "player", "rating")
    stored = {(discipline, player): rating for discipline, player, rating in levels}
    for discipline in {discipline for discipline, _player in stored}:
        pending_changes.queue_levels(
            discipline, {each.pk: stored.get((discipline, each.pk)) for each in players}
        )
