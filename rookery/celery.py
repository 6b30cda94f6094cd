import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rookery.settings")

app = Celery("rookery")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
