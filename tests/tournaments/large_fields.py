"""A large tournament with its rounds stored directly, because pairing and playing it would take minutes."""

from itertools import cycle, product
from random import Random

from django.core.cache import cache
from django.utils import timezone

from accounts.models import Player
from tests.tournaments.steps import Event
from tournaments.models import Entrant, Pairing

GIVEN = "Amara Bogdan Christabel Dev Élodie Femi Giulia Hiro Ines Jasper Kwame Lucia Maximilian Noor Otis"
FAMILY = "Abe Brandt Castellanos Dubois Eze Fitzgerald Gupta Haddad Ivanova Jones Kowalczyk Li Moreau Nwosu"


def make_large_event(club, size, played, *, open_boards=0, **section):
    """Return an `Event` with `played` rounds published today. The last has `open_boards` without a result."""
    event, random = Event(club, **{"rounds": played, **section}), Random(size)
    names = random.sample([" ".join(each) for each in product(GIVEN.split(), FAMILY.split())], size)
    entrants = [
        Entrant.objects.create(
            section=event.section, player=club.admit(Player.objects.create(name=name)), starting_number=number
        )
        for number, name in enumerate(names, 1)
    ]
    outcomes = cycle(["first_won", "second_won", "draw"] * 5 + ["first_won", "second_forfeited"])
    for round_ in event.section.rounds.all()[:played]:
        random.shuffle(entrants)
        pairings = [
            Pairing(round=round_, first=first, second=second, number=number, outcome=next(outcomes))
            for number, (first, second) in enumerate(zip(entrants[::2], entrants[1::2], strict=False), 1)
        ]
        for pairing in pairings[: open_boards if round_.number == played else 0]:
            pairing.outcome = "no_result"
        if size % 2:
            pairings.append(Pairing(round=round_, first=entrants[-1], outcome="pairing_bye"))
        Pairing.objects.bulk_create(pairings)
    today = club.castle.day_of(timezone.now())
    event.section.rounds.filter(number__lte=played).update(state="published", day=today)
    cache.clear()
    return event
