import django_stubs_ext

from rookery.celery import app as celery_app
from rookery.moved import keep_old_names

# Lets annotations such as ModelForm[Castle] be written as they are.
django_stubs_ext.monkeypatch()

keep_old_names()

__all__ = ["celery_app"]
