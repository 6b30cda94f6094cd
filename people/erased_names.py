"""Removing an erased player's name from text that people typed or uploaded."""

import json
import re
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from accounts.fields import ERASED_NAME
from accounts.models import AnsweredRequest, Player
from accounts.names import normalize_for_search
from castles.models import Castle, Membership, Notice
from castles.notices import notify_readers
from formats.records import BadFileError
from formats.text import decode_text
from games.event_titles import set_event_title
from games.models import Game, Statement
from publishing.models import Publication
from schedule.models import Cancellation, ScheduledNight
from seasons.models import Season
from tournaments.models import Section, Tournament
from transfers.models import Merge, Upload

_KANJI = r"\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U0002ffff"
_KANA, _HANGUL = r"\u3040-\u30ff\uff66-\uff9f", r"\uac00-\ud7a3"
# The scripts in which no space parts a name from the words around it.
_UNSPACED = _KANJI + _KANA + _HANGUL
_UNSPACED_NAME = re.compile(rf"[{_UNSPACED}][{_UNSPACED}\s]+")
# Japanese honorifics, and "cup".
_AFTER_A_NAME = "さん|くん|ちゃん|君|氏|様|先生|杯"
_NAME_PART = re.compile(rf"[{_UNSPACED}]{{2,}}|\w{{3,}}")
_TEXT_FIELDS = "reason", "text", "detail", "event"


def remove_mentions(player: Player, aliases: Sequence[Player]) -> None:
    """Remove the player's name from reasons, titles, uploads and stored JSON.

    `aliases` are the duplicates that were merged into the player. Their names are removed too.
    """
    spellings = {name for each in (player, *aliases) for name in _list_spellings(each.name)}
    names = sorted(spellings, key=len, reverse=True)
    mention = re.compile("|".join(f"(?i:{_make_pattern(name)})" for name in names))
    strict_mention = re.compile("|".join(map(_make_strict_pattern, names)))
    # Only Castles that admitted them. Otherwise anyone could delete a word by applying with it as a name.
    memberships = Membership.objects.filter(player__in=[player, *player.wards.all()], joined_at__isnull=False)
    castles = list(Castle.objects.filter(pk__in=memberships.values("castle")))

    Statement.objects.filter(by=player).exclude(reason="").update(reason="")
    with_reasons = Statement.objects.filter(game__castle__in=castles).exclude(reason="")
    for statement in with_reasons.select_related("first", "second"):
        cleaned = strict_mention.sub("…", statement.reason)
        if player in statement.players:
            opponent = statement.second if statement.first == player else statement.first
            cleaned = _remove_name_parts(mention.sub("…", cleaned), names, apart_from=opponent.name)
        if cleaned != statement.reason:
            Statement.objects.filter(pk=statement.pk).update(reason=cleaned)
    _remove_from_events(castles, strict_mention)
    _remove_from_titles(castles, strict_mention)
    _delete_uploads(castles, names, mention, player)
    _remove_from_json(castles, {each.pk for each in (player, *aliases)}, mention)


def _list_spellings(name: str) -> list[str]:
    """Return the name in each order: "Ana Silva", "Silva Ana" and "Silva, Ana"."""
    if "," in name:
        family, _comma, given = map(str.strip, name.partition(","))
    else:
        given, _space, family = map(str.strip, name.rpartition(" "))
    if not (family and given):
        return [name]
    return [name, f"{given} {family}", f"{family} {given}", f"{family}, {given}"]


def _make_strict_pattern(name: str) -> str:
    """Return the pattern for text outside the player's own games, where a short name may be a common word."""
    if " " in name:
        return f"(?i:{_make_pattern(name)})"
    if len(name) == 2 and _UNSPACED_NAME.fullmatch(name):
        # More of the same script after it makes a longer word, unless that is one of a few endings.
        script = _KANA if re.match(f"[{_KANA}]", name[-1]) else _KANJI
        return f"{name}(?:(?![{script}])|(?={_AFTER_A_NAME}))"
    # It has to match in case, so that "May" is not found in "may".
    return _make_pattern(name)


def _make_pattern(name: str) -> str:
    """Return a pattern that finds the name, but not inside a longer word of a script that has spaces."""
    if _UNSPACED_NAME.fullmatch(name):
        return r"\s?".join("".join(name.split()))
    # A name of one character is part of too many words to be looked for inside a sentence.
    letter = r"\w" if len(name) == 1 else rf"[^\W{_UNSPACED}]"
    return rf"(?<!{letter}){re.escape(name)}(?!{letter})"


def _remove_name_parts(text: str, names: list[str], *, apart_from: str) -> str:
    """Return the text without single words of these names, except those that are also in `apart_from`."""
    for word in sorted(set(_NAME_PART.findall(" ".join(names))) - set(_NAME_PART.findall(apart_from))):
        text = re.sub(_make_pattern(word), "…", text)
    return text


def _remove_from_events(castles: list[Castle], mention: re.Pattern[str]) -> None:
    games = Game.objects.filter(castle__in=castles)
    for event in list(games.order_by().values_list("event", flat=True).distinct()):
        if mention.search(event):
            set_event_title(games.filter(event=event), mention.sub("…", event))


def _remove_from_titles(castles: list[Castle], mention: re.Pattern[str]) -> None:
    """Remove the name from tournaments, seasons, the schedule and the public page's text."""
    _remove_from_column(Tournament.objects.filter(castle__in=castles), "name", mention)
    sections = Section.objects.filter(tournament__castle__in=castles)
    _remove_from_column(sections, "name", mention, unique_within="tournament_id")
    _remove_from_column(Season.objects.filter(castle__in=castles), "name", mention, unique_within="castle_id")
    for column in "title", "place":
        _remove_from_column(ScheduledNight.objects.filter(castle__in=castles), column, mention)
    _remove_from_column(Cancellation.objects.filter(castle__in=castles), "reason", mention)
    _remove_from_column(Publication.objects.filter(castle__in=castles), "about", mention)


def _remove_from_column(
    rows: QuerySet[Any], column: str, mention: re.Pattern[str], unique_within: str = ""
) -> None:
    """Replace each mention with "…". Rows that share the column `unique_within` keep different texts."""
    for row in rows:
        text, mentions = mention.subn("…", getattr(row, column))
        if not mentions:
            continue
        while unique_within and rows.filter(**{unique_within: getattr(row, unique_within), column: text}):
            text += "…"
        setattr(row, column, text)
        row.save(update_fields=[column])


def _delete_uploads(
    castles: list[Castle], names: list[str], mention: re.Pattern[str], player: Player
) -> None:
    """Delete each upload that may name the player, and notify its uploader. A file cannot be edited."""
    words = {
        word
        for name in names
        for word in re.findall(r"\w+", f"{name.casefold()} {normalize_for_search(name)}")
    }
    for upload in Upload._base_manager.filter(castle__in=castles).select_related("by", "castle"):
        try:
            text = decode_text(bytes(upload.data), upload.answers.get("encoding"))[0].casefold()
        except BadFileError:
            text = None
        # The preview names the members that the file's own spellings were matched to.
        is_in_preview = mention.search(json.dumps([upload.answers, upload.preview], ensure_ascii=False))
        file_name = upload.name.casefold().replace("_", " ")
        contents = f"{text} {file_name}"
        if (
            text is None
            or is_in_preview
            or mention.search(contents)
            or words & set(re.findall(r"\w+", contents))
        ):
            notify_readers(
                [upload.by], Notice.Kind.IMPORT, "discarded", apart_from=player, castle=upload.castle
            )
            upload.delete()


def _remove_from_json(castles: list[Castle], ids: set[int], mention: re.Pattern[str]) -> None:
    """Remove the name from the API replies kept for retries, and from the rows kept to undo merges."""

    def clean_object(fields: dict[str, Any]) -> dict[str, Any]:
        author = fields.get("by")
        is_by_player = (author.get("id") if isinstance(author, dict) else author) in ids
        for key, value in fields.items():
            if key == "name" and fields.get("id") in ids:
                fields[key] = ERASED_NAME
            elif key in _TEXT_FIELDS and isinstance(value, str):
                fields[key] = "" if is_by_player and key == "reason" else mention.sub("…", value)
        return fields

    # Deleting a reply would let its request run twice.
    for reply in AnsweredRequest.objects.exclude(body="").iterator():
        before, after = json.loads(reply.body), json.loads(reply.body, object_hook=clean_object)
        if after != before:
            AnsweredRequest.objects.filter(pk=reply.pk).update(body=json.dumps(after))
    for merge in Merge.objects.filter(castle__in=castles, moved__isnull=False):
        merge.moved = json.loads(json.dumps(merge.moved), object_hook=clean_object)
        merge.save(update_fields=["moved"])
