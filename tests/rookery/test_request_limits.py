"""A request past a limit gets a 413 that names the limit."""

from io import BytesIO

import pytest
from django.conf import settings

from formats.limits import LARGEST_FILE
from tests.club import api, browser
from tests.transfers.import_page import HEADER, Page

FORM = "application/x-www-form-urlencoded"
MANY_FIELDS = "a=1&" * 10_001


def test_a_paste_of_three_megabytes_is_read(club):
    cells = HEADER + f"2024-01-02\tAna\tBen\t1-0{' ' * 1000}\n" * 3000
    assert Page(club, cells).counts[0] == 3000


def test_a_paste_can_be_as_large_as_a_file(club):
    reply = browser(club.olga).post("/c/rooks/import/", {"cells": "a" * LARGEST_FILE})
    assert (reply.status_code, club.castle.uploads.count()) == (302, 1)


@pytest.mark.parametrize(
    ("path", "size", "limit"),
    [
        ("/c/rooks/import/", settings.LARGEST_REQUEST + 1, "A file or a paste can have at most 50 MB."),
        ("/settings/", 2_500_001, "A form can have at most 2.5 MB."),
        ("/nowhere/", 2_500_001, "A form can have at most 2.5 MB."),
        ("/api/v1/games/", 64_001, "at most 64000 bytes"),
        ("/api/v1/games/", 10**12, "at most 64000 bytes"),
    ],
)
def test_a_large_body_is_refused_unread(club, django_assert_num_queries, path, size, limit):
    olga = browser(club.olga)
    with django_assert_num_queries(0):
        reply = olga.post(path, "a=1", content_type=FORM, CONTENT_LENGTH=str(size))
    assert (reply.status_code, limit in reply.text, "ROOKERY_URL" in reply.text) == (413, True, False)


def test_too_many_fields_or_files_are_refused(club):
    olga = browser(club.olga)
    replies = [
        olga.post("/settings/", MANY_FIELDS, content_type=FORM),
        olga.post("/settings/", {"a": ["1"] * 10_003}),
        olga.get(f"/?{MANY_FIELDS}"),
        api(club.olga).get(f"/api/v1/games/?{MANY_FIELDS}"),
    ]
    files = olga.post("/c/rooks/import/", {"file": [BytesIO(b"a") for _ in range(101)]})

    assert {(each.status_code, "at most 10,000 fields" in each.text) for each in replies} == {(413, True)}
    assert replies[-1].json()["code"] == "too_large"
    assert (files.status_code, "at most 100 files" in files.text) == (413, True)


def test_too_many_fields_or_files_in_an_upload_to_the_api_are_refused(club):
    bodies = {"a": ["1"] * 10_003}, {"file": [BytesIO(b"a") for _ in range(101)]}
    path = "/api/v1/castles/rooks/uploads/"
    replies = [api(club.olga).post(path, body, format="multipart") for body in bodies]

    assert [(each.status_code, each.json()["detail"]) for each in replies] == [
        (413, "A request can have at most 10,000 fields."),
        (413, "A request can have at most 100 files."),
    ]


def test_closing_a_night_can_accept_thousands_of_reports(club):
    night = club.night(club.ana)
    reply = browser(club.olga).post(f"/nights/{night.pk}/close/", {"claim": list(range(2000))})
    assert reply.url == f"/nights/{night.pk}/recap/"


def test_only_an_unknown_address_gets_advice_about_the_address(club):
    damaged = browser(club.olga).post("/settings/", "a", content_type="multipart/form-data; boundary=")
    page, reply = (browser().get(path, headers={"Host": "unknown.invalid"}) for path in ("/", "/api/v1/me/"))

    assert (damaged.status_code, "ROOKERY_URL" in damaged.text) == (400, False)
    assert (page.status_code, "ROOKERY_URL" in page.text) == (400, True)
    assert (reply.status_code, reply.json()["code"]) == (400, "unknown_host")
