from contextlib import suppress

from celery import shared_task
from django.core.exceptions import ValidationError

from nights.access import open_nights
from nights.models import Night
from nights.pairing import pair_by_itself
from nights.running import close_forgotten


@shared_task
def tend() -> None:
    for night in open_nights():
        if not night.is_open:
            close_forgotten(night)
        elif night.mode == Night.Mode.CONTINUOUS:
            # An organizer may close it at this very moment.
            with suppress(ValidationError):
                pair_by_itself(night)
