"""Shortcuts for the tests of what is pushed."""

from datetime import date

from nights.pairing import pair_by_hand
from push.sending import send_owed_pushes
from tournaments.tasks import send_round_reminders

WEDNESDAY = date(2026, 6, 10)


def seat(club, first, second):
    night = club.night(first, second)
    pair_by_hand(actor=club.olga, night=night, first=first, second=second)
    return night


def remind():
    send_round_reminders()
    send_owed_pushes()
