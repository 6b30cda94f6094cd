"""The model field for a player's name."""

from typing import Any

from django.db import models
from django.utils.translation import gettext, gettext_noop

ERASED_NAME = gettext_noop("Former player")


class PlayerNameField(models.CharField[str, str]):
    """An erased player's name is stored empty, and read as "Former player" in the reader's language."""

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> str | None:
        return gettext(ERASED_NAME) if value == "" else value

    def pre_save(self, model_instance: Any, add: bool) -> Any:
        return "" if model_instance.gone == "erased" else super().pre_save(model_instance, add)
