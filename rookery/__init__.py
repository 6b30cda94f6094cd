import django_stubs_ext

from rookery.celery import app as celery_app

# Lets annotations such as ModelForm[Castle] be written as they are.
django_stubs_ext.monkeypatch()

__all__ = ["celery_app"]
