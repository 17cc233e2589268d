"""A whole segment's bands, in transmission order (spec-notes/segment.md)."""

from typing import Final, final

from pack200.format import pools
from pack200.format.attributes import DefinitionBands
from pack200.format.band import Wire
from pack200.format.budget import Budget
from pack200.format.bytecode import BytecodeBands
from pack200.format.classes import ClassBands
from pack200.format.constants import Constants, PoolBands
from pack200.format.files import FileBands
from pack200.format.header import Header
from pack200.format.inner_classes import InnerClassBands
from pack200.format.texts import TextBands


class PoolReceiver:
    """Later bands depend on the constants, so the unpacker makes them as their bands arrive."""

    def __init__(self) -> None:
        self.constants: Final = Constants()

    def receive_texts(self, bands: TextBands) -> None:
        """The packer's bands are still empty, so there is nothing to make."""

    def receive_pool(self, pool: int, bands: PoolBands) -> None:
        """Likewise for each pool after Utf8."""


@final
class Segment:
    """All that lies between `band_headers` and `file_bits`."""

    def __init__(self, wire: Wire, header: Header, receiver: PoolReceiver, budget: Budget) -> None:
        constants = receiver.constants
        self.header: Final = header
        self.constants: Final = constants
        self.texts: Final = TextBands(wire, header.pool_size(pools.UTF8))
        receiver.receive_texts(self.texts)
        self.pools: Final[dict[int, PoolBands]] = {}
        for pool in range(pools.INT, pools.POOL_COUNT):
            self.pools[pool] = PoolBands(wire, header, pool, constants)
            receiver.receive_pool(pool, self.pools[pool])
        self.definitions: Final = DefinitionBands(wire, header)
        self.inner_classes: Final = InnerClassBands(wire, header.fields["ic_count"])
        self.classes: Final = ClassBands(wire, header, self.definitions, constants, budget)
        self.bytecode: Final = BytecodeBands(wire, self.classes.code.headers.size)
        self.files: Final = FileBands(wire, header)
