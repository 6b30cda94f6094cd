"""The options that name a section on the command line: --castle, --tournament and --section."""

from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from django.core.management import CommandError

from castles.models import Castle
from tournaments.models import Section, Tournament

Named = TypeVar("Named", Tournament, Section)


def add_section_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--castle", required=True, metavar="SLUG", help="the Castle's name in its address")
    add("--tournament", required=True, metavar="NAME", help="the tournament's name or id")
    add("--section", metavar="S", help="the section's name or id, if the tournament has several")


def find_section(options: Mapping[str, Any]) -> Section:
    """Return the section that the options name, or raise CommandError with the choices."""
    castle = Castle.objects.filter(slug=options["castle"]).first()
    if castle is None:
        slugs = ", ".join(Castle.objects.order_by("slug").values_list("slug", flat=True)) or "none"
        raise CommandError(f"There is no Castle {options['castle']!r}. The choices are: {slugs}")
    tournament = _choose(list(castle.tournaments.all()), options["tournament"], "tournament")
    sections = list(tournament.sections.all())
    if options["section"] is not None:
        return _choose(sections, options["section"], "section")
    if len(sections) > 1:
        raise CommandError(f"{tournament} has several sections. Give --section:{_list_choices(sections)}")
    return sections[0]


def _choose(choices: Sequence[Named], typed: str, noun: str) -> Named:
    """Return the one with this exact name, else with this id, else with this name in any case."""
    name = " ".join(typed.split())
    found = (
        [each for each in choices if each.name == name]
        or [each for each in choices if str(each.pk) == name]
        or [each for each in choices if each.name.casefold() == name.casefold()]
    )
    if not found:
        raise CommandError(f"There is no {noun} {typed!r}. The choices are:{_list_choices(choices)}")
    if len(found) > 1:
        raise CommandError(f"More than one {noun} is called {typed!r}. Give its id:{_list_choices(found)}")
    return found[0]


def _list_choices(choices: Iterable[Tournament | Section]) -> str:
    return "".join(f"\n  {each.pk}  {each.name or each}" for each in choices) or " none"
