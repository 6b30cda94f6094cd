"""`GameSpool`, which keeps a long history on disk while a study goes through it several times."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import IO, overload

from django.conf import settings

from core.bulk import split_into_chunks
from ratings.engine.rules import Played

_GAMES_IN_A_CHUNK = 5000


class GameSpool(Sequence[Played]):
    """Games in a file, which is read one chunk at a time. A slice is a list, so it takes memory."""

    def __init__(self, file: IO[bytes], games: Iterable[Played]) -> None:
        self._file, self._length = file, 0
        self._offsets: list[int] = []
        for chunk in split_into_chunks(games, _GAMES_IN_A_CHUNK):
            self._offsets.append(file.tell())
            # Plain tuples are several times quicker to pickle.
            pickle.dump(list(map(tuple, chunk)), file)
            self._length += len(chunk)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Played]:
        return chain.from_iterable(map(self._read_chunk, self._offsets))

    @overload
    def __getitem__(self, index: int) -> Played: ...
    @overload
    def __getitem__(self, index: slice) -> list[Played]: ...
    def __getitem__(self, index: int | slice) -> Played | list[Played]:
        if isinstance(index, slice):
            return list(islice(self, *index.indices(self._length)))
        chunk, position = divmod(range(self._length)[index], _GAMES_IN_A_CHUNK)
        return self._read_chunk(self._offsets[chunk])[position]

    def _read_chunk(self, offset: int) -> list[Played]:
        self._file.seek(offset)
        return list(map(Played._make, pickle.load(self._file)))


@contextmanager
def spool_games(games: Iterable[Played]) -> Iterator[GameSpool]:
    """Yield the games in a file that vanishes with the block, or with the process.

    They are read once, so every pass sees the same games, and no query stays open during the study.
    """
    with TemporaryFile(dir=settings.DATA_DIR) as file:
        yield GameSpool(file, games)
