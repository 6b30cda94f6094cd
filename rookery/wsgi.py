import gc

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse

application = get_wsgi_application()

# Loads every view, so that the collector can be told to pass over all that lives as long as the process.
reverse("home")
gc.freeze()
if settings.REDIS_URL:
    # Bulk work goes to Celery, so this process wants short pauses more than rare ones.
    gc.set_threshold(2000)
