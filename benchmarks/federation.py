"""A made-up federation, written straight into the database with three years of games."""

from datetime import timedelta
from random import Random

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import Player, User
from castles.models import Castle, Invitation, Membership
from core.bulk import insert_dicts, insert_rows, reserve_ids, split_into_chunks
from games.models import Game, Statement
from nights.models import Attendance, Night

PLAYERS_A_CASTLE, GAMES_A_CASTLE, WEEKS = 40, 2000, 156
# They play at the next Castle too, which ties the pool together.
_VISITORS = 2
_WEEKS_WITH_NIGHTS = 26


@transaction.atomic
def generate(castles: int, size: int = PLAYERS_A_CASTLE, games_each: int = GAMES_A_CASTLE) -> None:
    dice, now = Random(castles), timezone.now()
    users = User.objects.bulk_create(User(username=f"p{n}", password="!") for n in range(castles * size))
    User.objects.filter(pk=users[0].pk).update(is_superuser=True)
    players = Player.objects.bulk_create(
        Player(user=user, name=f"Made-up {n}", search_name=f"made-up {n}") for n, user in enumerate(users)
    )
    strength = {player.pk: dice.gauss(1500, 300) for player in players}
    clubs = Castle.objects.bulk_create(Castle(slug=f"c{n}", name=f"Made-up {n}") for n in range(castles))
    Invitation.objects.bulk_create(Invitation(castle=each) for each in clubs)
    members = {
        club: [players[(n * size + k) % len(players)].pk for k in range(min(size + _VISITORS, len(players)))]
        for n, club in enumerate(clubs)
    }
    joined = {"status": "admitted", "joined_at": now - timedelta(weeks=WEEKS + 1)}
    Membership.objects.bulk_create(
        Membership(castle=club, player_id=each, role="member" if n else "organizer", **joined)
        for club, ids in members.items()
        for n, each in enumerate(ids)
    )
    nights = Night.objects.bulk_create(
        Night(castle=club, discipline="chess", day=(at := now - timedelta(weeks=n + 1)).date(), closed_at=at)
        for club in clubs
        for n in range(_WEEKS_WITH_NIGHTS)
    )
    stamp = connection.ops.adapt_datetimefield_value
    came = (
        (night.pk, each, "left", stamp(now), 0)
        for night in nights
        for each in dice.sample(members[night.castle], 15)
    )
    insert_rows(Attendance, ["night_id", "player_id", "state", "since", "sat_out"], came)

    total = castles * games_each
    for numbers in split_into_chunks(range(total), 20_000):
        games, statements = [], []
        for n, pk in zip(numbers, reserve_ids(Game, len(numbers)), strict=True):
            week = n * WEEKS // total
            club = clubs[n * WEEKS * castles // total % castles]
            at = now - timedelta(weeks=WEEKS - week, days=-(club.pk % 6), minutes=-dice.uniform(0, 180))
            first, second = dice.sample(members[club], 2)
            wins = dice.random() < 1 / (1 + 10 ** ((strength[second] - strength[first]) / 400))
            result = "1/2-1/2" if dice.random() < 0.1 else "1-0" if wins else "0-1"
            terms = {"discipline": "chess", "first_id": first, "second_id": second, "result": result}
            terms |= {"played_at": at, "colours_known": True}
            games.append(
                terms | {"id": pk, "castle_id": club.pk, "status": "confirmed", "day": club.day_of(at)}
            )
            statements.append(terms | {"game_id": pk, "kind": "ruling", "by_id": members[club][0], "at": at})
        insert_dicts(Game, games)
        insert_dicts(Statement, statements)
