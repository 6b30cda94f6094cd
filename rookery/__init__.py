"""The project: settings, URLs, the API, pages that span apps, and operations."""

import django_stubs_ext

from core.moved import forward_old_names
from rookery.celery import app as celery_app

# Makes Django's classes subscriptable at run time, for annotations such as ModelForm[Castle].
django_stubs_ext.monkeypatch()

forward_old_names()

__all__ = ["celery_app"]
