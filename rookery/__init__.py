import django_stubs_ext

from core.moved import forward_old_names
from rookery.celery import app as celery_app

# Lets annotations such as ModelForm[Castle] be written as they are.
django_stubs_ext.monkeypatch()

forward_old_names()

__all__ = ["celery_app"]
