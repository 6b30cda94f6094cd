from tests.club import browser
from transfers.models import Upload
from transfers.tasks import work_off_imports

HEADER = "Date\tWhite\tBlack\tResult\n"


class Page:
    """An organizer at the import page."""

    def __init__(self, club, cells):
        self.client = browser(club.olga)
        self.path = self.client.post("/c/rooks/import/", {"cells": cells}).url
        work_off_imports()

    @property
    def preview(self):
        return Upload.objects.get().preview

    @property
    def counts(self):
        return [self.preview[name] for name in ("read", "added", "skipped", "rejected")]

    def send(self, labelled=(), **fields):
        form = self.client.get(self.path).context["form"]
        shown = {field.name: field.value() or "" for field in form}
        by_label = {
            field.name: dict(labelled)[field.label] for field in form if field.label in dict(labelled)
        }
        self.client.post(self.path, {**shown, **by_label, **fields})
        work_off_imports()
        return self

    def commit(self):
        return self.send(**{"import": ""})


def undo_last(club):
    browser(club.olga).post(f"/c/rooks/import/{club.castle.imports.latest('pk').pk}/undo/")
    work_off_imports()
