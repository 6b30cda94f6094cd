"""Replaces Django's `changepassword`, which would leave the login's API tokens working."""

import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword

from accounts.models import User
from accounts.tokens import revoke_all_tokens


class Command(changepassword.Command):
    help = "Set a login's password, and revoke its API tokens."

    def handle(self, *args: Any, **options: Any) -> str | None:
        done = super().handle(*args, **options)
        revoke_all_tokens(user=User.objects.get(username=options["username"] or getpass.getuser()))
        return done
