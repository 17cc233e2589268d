"""What is whole of a deep archive's file, when the entries or the recipe stop too soon."""

# Runs interpreted.

import zlib
from collections.abc import Iterator
from contextlib import suppress

from pack200.errors import ArchiveError
from pack200.exact.deep import digests, steps
from pack200.exact.deep.restorer import DeepRestorer
from pack200.exact.streams import STORED
from pack200.exact.zips import Placement, placed
from pack200.jar import zip_format as z
from pack200.jar.directory import Member, mode_of
from pack200.jar.model import Entry


class Remains(DeepRestorer):
    """Gives the outermost members, up to the first that cannot be made. Ask `is_tar` first."""

    _has_lost = False

    def is_tar(self) -> bool:
        return self._notes.steps.number() == steps.TAR

    def tar_pieces(self) -> Iterator[bytes]:
        """A file that travels in pieces is held back until its last has come."""
        held: list[bytes] = []
        try:
            for lead, data, padding in self._tar_members():
                held += lead, data, padding
                if len(data) != steps.TAR_PIECE:
                    yield from held
                    held = []
            yield from [*held, self._notes.forms.counted()]
        except ArchiveError:
            yield bytes(2 * steps.BLOCK)

    def zip_entries(self) -> Iterator[Entry]:
        has_digests = self._notes.steps.number()
        self._notes.forms.number()  # the shift and the lead are of no use without the rest
        self._notes.forms.counted()
        members = self._until_loss()
        for entry, placement in self._with_digests(members) if has_digests else members:
            # Their digests are computed from the other members, and so are wrong after a loss.
            if not (has_digests and self._has_lost and digests.may_change(entry.name)):
                yield from self._as_in_zip(entry, placement)

    def _until_loss(self) -> Iterator[tuple[Entry, Placement]]:
        try:
            yield from placed(self._members(0), self._notes)
        except ArchiveError:
            self._has_lost = True

    def _as_in_zip(self, entry: Entry, placement: Placement) -> Iterator[Entry]:
        """Nothing, for a member that was carried as a stream which cannot be inflated."""
        member, data = Member(placement.central.ljust(z.CENTRAL_HEADER_SIZE)), entry.data
        is_encrypted, method = member.flags & z.FLAG_ENCRYPTED, member.method
        if placement.level == STORED and (method or is_encrypted):
            inflater = zlib.decompressobj(-zlib.MAX_WBITS)
            with suppress(zlib.error):
                data = inflater.decompress(data, self._notes.allowance.left + 1)
            self._notes.allowance.spend(len(data))
            if is_encrypted or method != z.DEFLATED or not inflater.eof:
                return
        mode = mode_of(member.record, entry.name)  # a form has no name of its own
        yield entry.replace(data=data, deflate=method != z.STORED, mode=mode)
