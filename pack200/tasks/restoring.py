"""Follows an archive's recipe, as its segments are read (spec-notes/annex.md)."""

from collections.abc import Iterator

from pack200.errors import ArchiveError
from pack200.exact.notes import NotesIn
from pack200.exact.zips import placed, restore_zip
from pack200.format import annex
from pack200.jar.model import Jar
from pack200.limits import Limits


class Recipe:
    """All but the records of classes, which each segment uses up itself."""

    def __init__(self, limits: Limits, is_deep: bool) -> None:
        self.is_deep = is_deep
        self.path: list[str] = []
        """While a deep archive is restored: the zips that hold the entry which is being taken."""
        self._limits = limits
        self._notes = NotesIn(limits)
        self._digest: bytes | None = None
        self._is_overrun = False

    def extend(self, sections: dict[int, bytes]) -> None:
        """Take the next segment's annex."""
        self._is_overrun = self._digest is not None
        self._digest = self._digest or sections.get(annex.DIGEST)
        self._notes.extend(sections)

    def restore(self, jar: Jar, threaded: bool) -> Iterator[bytes]:
        """The file that was packed. Unless it has the right digest, this ends in an error."""
        import hashlib  # slow to load, and listing the entries does without

        digest = hashlib.sha256()
        size = 0
        try:
            for piece in self._pieces(jar, threaded):
                size += len(piece)
                self._limits.check("expanded_size", size)
                digest.update(piece)
                yield piece
        except annex.DamagedAnnex:
            self._check_extent()
            raise
        self._check_extent()
        if digest.digest() != self._digest:
            raise ArchiveError("damaged archive: what it gives is not the file that was packed")

    def _pieces(self, jar: Jar, threaded: bool) -> Iterator[bytes]:
        if not self.is_deep:
            return restore_zip(placed(jar.entries, self._notes), jar.prefix, self._notes, threaded)
        from pack200.exact.deep.restorer import DeepRestorer

        restorer = DeepRestorer(jar.entries, self._notes, threaded)
        self.path = restorer.path
        return restorer.pieces()

    def _check_extent(self) -> None:
        if self._is_overrun:
            cure = "" if self.is_deep else "; --no-exact makes one jar of them all"
            raise ArchiveError(f"several archives were joined, so there is no one original{cure}")
        if self._digest is None:
            raise ArchiveError("damaged archive: it ends before its recipe does")
