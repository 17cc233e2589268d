"""Gathers entries into one segment, and then turns it into bytes."""

from typing import Final, final

from mypy_extensions import i64

from pack200.format import predefined
from pack200.format.band import Wire
from pack200.format.budget import Budget
from pack200.format.header import Header
from pack200.format.pools import Pools
from pack200.format.segment import PoolReceiver, Segment
from pack200.packer.attributes import Policy
from pack200.packer.choice import encode_bands
from pack200.packer.classes import ClassPacker
from pack200.packer.constants import Census, Interner, number_references, write_pools
from pack200.packer.files import FilePacker
from pack200.packer.order import compact_order, jdk_order


@final
class SegmentPacker:
    """The caller adds to `classes` and `files`."""

    def __init__(self, policy: Policy, max_version: i64) -> None:
        wire = Wire()
        segment = Segment(wire, Header(), PoolReceiver(), Budget(policy.limits))
        interner = Interner(segment.constants)
        self.header: Final = segment.header
        self.classes: Final = ClassPacker(segment, wire.bands(), interner, policy, max_version)
        self.files: Final = FilePacker(interner)
        self._wire: Final = wire
        self._segment: Final = segment
        self._interner: Final = interner
        self._limits: Final = policy.limits

    def finish(self, prefix: bytes, comment: bytes, effort: int, like_jdk: bool) -> list[bytes]:
        """The segment's bytes: its header, the pieces of its bands, and the files."""
        segment = self._segment
        self.classes.finish()
        self.files.finish(segment)
        self._define_extras(self.files.extras(prefix, comment))
        bands = self._wire.bands()
        members = Census(self._interner, bands).members
        if like_jdk or self.files.has_meta_classes:
            numbering = Pools(jdk_order(segment.constants, members))
        else:
            numbering = Pools(compact_order(segment, members))
        write_pools(segment, numbering)
        number_references(bands, segment.constants, numbering)
        band_headers, encoded = encode_bands(
            [(band.coding, band.trimmed()) for band in bands], effort
        )
        self.header.fields["band_headers_size"] = len(band_headers)
        self.header.fields["attr_definition_count"] = segment.definitions.headers.size
        body = [part for part in [band_headers, *encoded, b"".join(self.files.contents)] if part]
        return [self.header.write(sum([len(part) for part in body])), *body]

    def _define_extras(self, record: bytes | None) -> None:
        """The record is the name of an attribute that nothing has, so unpack200 ignores it."""
        if record is not None:
            self._limits.check("constant_text", 2 * len(record))  # leave room for the classes
            index = self.classes.recorders[predefined.CODE].next_index
            name = self._interner.text(record)
            self._segment.definitions.put(predefined.CODE, index, name, self._interner.empty_text)
