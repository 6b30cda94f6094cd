"""Dates, numbers and ranks are written as each language writes them."""

from datetime import date
from importlib import import_module

import pytest
from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.formats import date_format
from django.utils.html import strip_tags

from core.locale_formats.en import formats as english
from core.wording import describe_time_since, format_count, format_decimal
from ratings.engine.disciplines import DESCRIPTIONS, Odds
from ratings.engine.ranks import read_rank
from ratings.handicaps import describe_odds
from ratings.rank_names import describe_rank
from tests.club import ago
from tests.pseudo_language import pseudo


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_every_language_has_every_date_format(language):
    formats = import_module(f"core.locale_formats.{language.partition('-')[0]}.formats")

    assert {name for name in vars(english) if name.isupper()} <= set(vars(formats))


@pytest.mark.parametrize(
    ("language", "short", "full", "count", "decimal"),
    [
        ("en-gb", "Tue 6 Oct", "Tuesday 6 October 2026", "12,345", "-6.5"),
        ("de", "Di., 6. Okt.", "Dienstag, 6. Oktober 2026", "12.345", "-6,5"),
        ("fr", "mar. 6 oct.", "mardi 6 octobre 2026", "12\u00a0345", "-6,5"),
        ("es", "mar, 6 oct", "martes, 6 de octubre de 2026", "12\u00a0345", "-6,5"),
        ("ja", "10月6日(火)", "2026年10月6日 火曜日", "12,345", "-6.5"),
    ],
)
def test_dates_and_numbers_follow_the_language(language, short, full, count, decimal):
    day = date(2026, 10, 6)
    with translation.override(language):
        assert (date_format(day, "WEEKDAY_FORMAT"), date_format(day, "FULL_DATE_FORMAT")) == (short, full)
        assert (format_count(12345), format_decimal(-6.5), format_decimal(1500.0)) == (count, decimal, "1500")


@pytest.mark.parametrize(
    ("language", "span"), [("en-gb", "6 Oct – 3 Nov 2026"), ("ja", "2026年10月6日 – 11月3日")]
)
@pytest.mark.parametrize("template", ["tournaments/parts/dates.html", "rookery/players/streak_days.html"])
def test_a_span_of_days_names_its_year_where_the_language_does(template, language, span):
    days = {"first_day": date(2026, 10, 6), "last_day": date(2026, 11, 3)}
    with translation.override(language):
        page = render_to_string(template, {"dated": days, "streak": days})

    assert strip_tags(page).split() == span.split()


def test_a_rank_is_translated_and_any_other_level_is_not(pseudo_language):
    with translation.override(pseudo_language):
        written = list(map(describe_rank, ["15k?", "1d", "9p", "1600", "Class A", None]))

    assert written == ["15ķ?", "1ð", "9þ", "1600", "Class A", ""]


def test_odds_have_the_decimal_comma_and_the_translated_handicap(pseudo_language):
    with translation.override(pseudo_language):
        assert describe_odds(DESCRIPTIONS["go"], Odds("4", 0.5, 19), "Ana") == pseudo("4 stones, komi 0,5")
        assert describe_odds(DESCRIPTIONS["shogi"], Odds("rook"), "Ana") == "Ana" + pseudo(" gives: rook")


def test_a_span_of_time_is_translated(pseudo_language):
    with translation.override(pseudo_language):
        assert describe_time_since(ago(days=2, minutes=1)) == pseudo("2\u00a0days")


def test_a_short_word_for_an_outcome_is_not_drawn_as_a_score():
    results = [{"day": None, "label": label} for label in ("½–½", "延期")]

    page = render_to_string("publishing/results.html", {"results": results})

    assert "<b>½–½</b>" in page
    assert "<small>延期</small>" in page


@pytest.mark.parametrize("language", dict(settings.LANGUAGES))
def test_a_rank_can_be_typed_as_it_is_shown(language):
    ranks = ["30k", "5k", *(f"{dan}{kind}" for dan in range(1, 10) for kind in "dp")]
    with translation.override(language):
        assert [str(read_rank(describe_rank(rank))) for rank in ranks] == ranks
