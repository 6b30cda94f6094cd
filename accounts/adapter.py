"""Rookery's changes to how allauth signs people up, sets passwords and sends mail."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from accounts.models import Player, User
from accounts.tokens import revoke_all_tokens
from core.http import build_shareable_url

logger = logging.getLogger(__name__)

_SUPPRESSED_MESSAGES = {"account/messages/logged_in.txt", "account/messages/logged_out.txt"}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    @transaction.atomic
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        """Create the login and its player in one transaction."""
        super().save_user(request, user, form)
        Player.objects.create(user=user, name=form.cleaned_data["name"])
        return user

    @transaction.atomic
    def set_password(self, user: User, password: str) -> None:
        """Set the password and revoke the login's API tokens. Every reset and change comes through here."""
        super().set_password(user, password)
        revoke_all_tokens(user=user)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("settings")

    def get_reset_password_from_key_url(self, key: str) -> str:
        url = super().get_reset_password_from_key_url(key)
        return build_shareable_url(self.request, urlsplit(url).path)

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        url = super().get_email_confirmation_url(request, emailconfirmation)
        return build_shareable_url(request, urlsplit(url).path)

    def add_message(
        self, request: HttpRequest, level: int, template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        template = kwargs.pop("message_template", template)
        if template not in _SUPPRESSED_MESSAGES:
            super().add_message(request, level, template, *args, **kwargs)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Send the mail. If that fails, show an error message instead of failing the request."""
        # Whoever asks for a code or a reset is signed out, so the request does not know their choice.
        owner = Player.objects.filter(user__emailaddress__email=email.lower()).exclude(language="").first()
        try:
            with translation.override(owner.language if owner else translation.get_language()):
                super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Could not send mail: %s", error)
            messages.error(
                self.request, _("The e-mail could not be sent. Try again later, or tell the host.")
            )
