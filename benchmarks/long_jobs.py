"""An organizer who keeps imports and studies going during the fault run, and checks what they stored."""

from collections import Counter
from datetime import date, timedelta
from random import Random

from django.db import connection

from accounts.guests import create_guest
from castles.founding import found_castle
from comparisons import studies
from comparisons.models import FederationNumber, Study
from core.consistent_reads import read_snapshot
from games.models import Game, Import, Statement
from ratings.engine.rules import GAMES_FOR_A_NUMBER
from ratings.models import Pool, Rating
from transfers import uploads
from transfers.models import Upload

GAMES_IN_A_FILE = 500
_PLAYERS = 40


class LongJobs:
    """Each method goes by what is stored, so it can be called again after the database has failed."""

    def __init__(self) -> None:
        self.organizer = create_guest("Made-up importer").player
        self.castle = found_castle(actor=self.organizer, name="Made-up imports")
        connection.close()

    def advance_imports(self, most: int) -> bool:
        """Take the next step towards `most` imports. Return whether no upload is left."""
        upload = self.castle.uploads.first()
        if upload is None:
            if (done := self.count_imports()) >= most:
                return True
            uploads.start_upload(actor=self.organizer, castle=self.castle, data=_make_file(done))
        elif upload.stage == Upload.Stage.READ:
            if "added" not in upload.preview:
                uploads.answer_upload(actor=self.organizer, upload=upload, answers={})
            elif upload.preview["added"] == GAMES_IN_A_FILE:
                uploads.queue_import(actor=self.organizer, upload=upload)
            else:
                raise RuntimeError(f"Part of a file is there already: {upload.preview}")
        return False

    def ask_for_studies(self) -> None:
        for study in self._get_studies():
            if study.wanted_at is None:
                studies.queue_study(study, ends_rest=True)

    def are_studies_current(self) -> bool:
        """Return whether each study has a result for the pool as it is. Any other is queued."""
        revision = Pool.objects.get(pk="chess").revision
        outdated = [each for each in self._get_studies() if each.revision != revision or each.attempts]
        for study in outdated:
            if not study.is_under_way:
                studies.queue_study(study, ends_rest=True)
        return not outdated

    def is_busy_with(self, job: str) -> bool:
        """Return whether a task has begun "imports" or "studies", and not finished."""
        if job == "imports":
            return self.castle.uploads.filter(stage=Upload.Stage.TO_IMPORT, attempts__gt=0).exists()
        return Study.objects.filter(attempts__gt=0).exists()

    def count_imports(self) -> int:
        return self.castle.imports.count()

    def find_partial_import(self) -> str | None:
        """Return what is wrong, unless the Castle shows each imported file whole and nothing else."""
        with read_snapshot():
            shown = Counter(self.castle.games.values_list("event", flat=True))
            expected = {f"File {number}": GAMES_IN_A_FILE for number in range(self.count_imports())}
        return None if shown == expected else f"The imports show {dict(shown)}, and not {expected}"

    def find_leftovers(self) -> str | None:
        """Return what is wrong, if an interrupted task has left rows behind. Call it when all is done."""
        imports = self.count_imports()
        stored = (
            Import._base_manager.count(),
            Game._base_manager.filter(castle=self.castle).count(),
            Statement._base_manager.filter(game__castle=self.castle).count(),
        )
        if stored != (imports, imports * GAMES_IN_A_FILE, imports * GAMES_IN_A_FILE):
            return (
                f"After {imports} imports, the imports, games and statements that are stored number {stored}"
            )
        numbered = Rating.objects.filter(games__gte=GAMES_FOR_A_NUMBER).values_list("player", flat=True)
        if Counter(FederationNumber.objects.values_list("player_id", flat=True)) != dict.fromkeys(
            numbered, 4
        ):
            return "The federation numbers are not those of the players who have a number"
        return None

    def _get_studies(self) -> list[Study]:
        league = studies.get_study(Study.Kind.LEAGUE, "chess", self.castle)
        return [studies.get_study(Study.Kind.NUMBERS, "chess"), league]


def _make_file(number: int) -> bytes:
    """Return made-up games of one day. Each file has a day and an event of its own."""
    dice, day = Random(number), date(2020, 1, 1) + timedelta(days=number)
    pairs = (dice.sample(range(_PLAYERS), 2) for _ in range(GAMES_IN_A_FILE))
    rows = (f"{day},P{one},P{other},{dice.choice(['1-0', '0-1'])},File {number}" for one, other in pairs)
    return "\n".join(["Date,White,Black,Result,Event", *rows]).encode()
