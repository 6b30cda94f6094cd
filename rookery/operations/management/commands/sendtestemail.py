"""Replaces Django's `sendtestemail`, which would succeed in silence when no mail is set up."""

from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.management.commands import sendtestemail


class Command(sendtestemail.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.EMAIL_URL:
            raise CommandError("EMAIL_URL is not set, so this site sends no mail.")
        try:
            super().handle(*args, **options)
        except OSError as error:
            raise CommandError(f"The mail could not be sent through EMAIL_URL: {error}") from error
        self.stdout.write("The mail was sent.")
