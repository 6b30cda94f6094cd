"""Takes an erased player's name out of the text that people typed or uploaded."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from accounts.fields import ERASED_NAME
from accounts.models import AnsweredRequest, Player
from accounts.names import normalize_for_search
from castles.models import Castle, Membership, Notice
from castles.notices import notify_readers
from core.bulk import pack_ids
from formats.records import BadFileError
from formats.text import decode_text
from games.models import Game, Statement
from ratings import pending_changes
from ratings.models import Cause
from transfers.models import Merge, Upload

_LONG_WORD = re.compile(r"\w{3,}")
_TEXT_FIELDS = "reason", "text", "detail", "event"


def remove_mentions(player: Player, aliases: Sequence[Player]) -> None:
    """`aliases` are the duplicates that were merged into the player. Their names go too."""
    names = sorted({each.name for each in (player, *aliases)}, key=len, reverse=True)
    mention = _any_of(f"(?i:{re.escape(name)})" for name in names)
    # "May" is also a word. Outside the player's own games, a name of one word counts only as it is spelt.
    elsewhere = _any_of(f"(?i:{re.escape(name)})" if " " in name else re.escape(name) for name in names)
    # Only where they were admitted, or anyone could blank a Castle's words by applying under that name.
    places = Membership.objects.filter(player__in=[player, *player.wards.all()], joined_at__isnull=False)
    castles = list(Castle.objects.filter(pk__in=places.values("castle")))

    Statement.objects.filter(by=player).exclude(reason="").update(reason="")
    with_reasons = Statement.objects.filter(game__castle__in=castles).exclude(reason="")
    for statement in with_reasons.select_related("first", "second"):
        cleaned = elsewhere.sub("…", statement.reason)
        if player in statement.players:
            opponent = statement.second if statement.first == player else statement.first
            cleaned = _remove_words(mention.sub("…", cleaned), names, apart_from=opponent.name)
        if cleaned != statement.reason:
            Statement.objects.filter(pk=statement.pk).update(reason=cleaned)
    _remove_from_events(castles, elsewhere)
    _discard_uploads(castles, names, mention, player)
    _remove_from_json(castles, {each.pk for each in (player, *aliases)}, mention)


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")


def _remove_words(text: str, names: list[str], *, apart_from: str) -> str:
    """In the player's own games, a first name or surname means them, unless the opponent shares it."""
    words = set(_LONG_WORD.findall(" ".join(names))) - set(_LONG_WORD.findall(apart_from))
    return _LONG_WORD.sub(lambda word: "…" if word[0] in words else word[0], text)


def _remove_from_events(castles: list[Castle], mention: re.Pattern[str]) -> None:
    games = Game.objects.filter(castle__in=castles)
    for event in list(games.order_by().values_list("event", flat=True).distinct()):
        if mention.search(event):
            ids = list(games.filter(event=event).values_list("pk", flat=True))
            renamed = Game.objects.filter(pk__in=pack_ids(ids))
            renamed.update(event=mention.sub("…", event))
            # The ledger has a copy of the title.
            for game in renamed.for_rating():
                pending_changes.queue_game(game.discipline, game.as_played(), Cause.CORRECTED)


def _discard_uploads(
    castles: list[Castle], names: list[str], mention: re.Pattern[str], player: Player
) -> None:
    """A file cannot be edited, so one that may name the player is deleted, and its uploader is told."""
    words = {
        word
        for name in names
        for word in re.findall(r"\w+", f"{name.casefold()} {normalize_for_search(name)}")
    }
    for upload in Upload.objects.filter(castle__in=castles).select_related("by", "castle"):
        try:
            text = decode_text(bytes(upload.data))[0].casefold()
        except BadFileError:
            text = None
        # The preview names the members that the file's own spellings were matched to.
        is_shown = mention.search(json.dumps([upload.answers, upload.preview], ensure_ascii=False))
        if text is None or is_shown or words & set(re.findall(r"\w+", text)):
            notify_readers(
                [upload.by], Notice.Kind.IMPORT, "discarded", apart_from=player, castle=upload.castle
            )
            upload.delete()


def _remove_from_json(castles: list[Castle], ids: set[int], mention: re.Pattern[str]) -> None:
    """The API's replies are kept for retries, and a merge keeps the rows that it deleted."""

    def cleaned(fields: dict[str, Any]) -> dict[str, Any]:
        author = fields.get("by")
        is_theirs = (author.get("id") if isinstance(author, dict) else author) in ids
        for key, value in fields.items():
            if key == "name" and fields.get("id") in ids:
                fields[key] = ERASED_NAME
            elif key in _TEXT_FIELDS and isinstance(value, str):
                fields[key] = "" if is_theirs and key == "reason" else mention.sub("…", value)
        return fields

    # Deleting a reply would let its request run twice.
    for reply in AnsweredRequest.objects.exclude(body="").iterator():
        before, after = json.loads(reply.body), json.loads(reply.body, object_hook=cleaned)
        if after != before:
            AnsweredRequest.objects.filter(pk=reply.pk).update(body=json.dumps(after))
    for merge in Merge.objects.filter(castle__in=castles, moved__isnull=False):
        merge.moved = json.loads(json.dumps(merge.moved), object_hook=cleaned)
        merge.save(update_fields=["moved"])
