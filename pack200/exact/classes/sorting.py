"""The orders of tools that sort a pool: ProGuard, and the JDK's own Pack200."""

from typing import Final, final

from mypy_extensions import i64

from pack200.exact.classes.graph import Graph
from pack200.format import pools
from pack200.format.draft import Draft
from pack200.format.texts import cut_signature

_PROGUARD_RANKS: Final = bytes([10, 0, 1, 4, 5, 2, 3, 10, 9, 6, 7, 8, 11, 12, 14, 13])  # by pool
_SIGNIFICANT: Final = 256  # bytes of a text


@final
class Sorter:
    def __init__(self, graph: Graph) -> None:
        self._graph: Final = graph
        self._made_up: i64 = 0  # the first of the names that the unpacker makes up

    def like_proguard(self) -> list[int]:
        graph = self._graph
        keys = [
            (_PROGUARD_RANKS[graph.pools.at(node)], self._spelling(node, False), node)
            for node in range(1, graph.count())
        ]
        return [key[2] for key in sorted(keys)]

    def like_jdk(self, draft: Draft) -> list[int]:
        """What `ldc` loads comes first, then each pool of the format, then made-up names."""
        graph = self._graph
        gaps = range(draft.gaps.size >> 1)
        narrow = {graph.links.at(gap) for gap in gaps if draft.gap_constant(gap) < 0}
        made_up = self._first_made_up()
        keys: list[tuple[int, bytes, int]] = []
        for node in range(1, graph.count()):
            constant = graph.ids.at(node)
            pool = graph.constants.pool(constant)
            group = 0 if node in narrow else 1 if constant < made_up else 2
            key = self._type(node) if pool == pools.SIGNATURE else self._spelling(node, True)
            keys.append((group * pools.POOL_COUNT + pool, key, node))
        return [key[2] for key in sorted(keys)]

    def _first_made_up(self) -> i64:
        if not self._made_up:
            constants = self._graph.constants
            at: i64 = 2
            while at < self._graph.first_defined and constants.pool(at) >= constants.pool(at - 1):
                at += 1
            self._made_up = at
        return self._made_up

    def _spelling(self, node: i64, like_jdk: bool) -> bytes:
        graph = self._graph
        pool = graph.pools.at(node)
        if pool == pools.UTF8:
            return graph.text(node)[:_SIGNIFICANT]
        if pool <= pools.DOUBLE:
            constant = graph.ids.at(node)
            high = int(graph.constants.first(constant)) + (1 << 31)
            return (high << 32 | int(graph.constants.second(constant) & 0xFFFF_FFFF)).to_bytes(8)
        if pool == pools.BOOTSTRAP_METHOD:
            return b""
        first = graph.part(node, 0)
        if like_jdk and pool == pools.METHOD_TYPE:
            return self._type(first)
        if graph.end_link(node) - graph.first_link(node) == 1:
            kind = graph.pools.at(first) if pool == pools.METHOD_HANDLE else i64(0)
            return bytes([kind]) + self._spelling(first, like_jdk)
        second = graph.part(node, 1)
        if like_jdk and pool == pools.DESCR:
            return self._type(second) + b"\0" + self._spelling(first, like_jdk)
        return self._spelling(first, like_jdk) + b"\0" + self._spelling(second, like_jdk)

    def _type(self, node: i64) -> bytes:
        """Fields' first, then by the number of classes, the classes from the last, and the form."""
        form, names = cut_signature(self._graph.text(node)[: 4 * _SIGNIFICANT])
        head = bytes([form.startswith(b"("), min(len(names), 255)])
        return head + b"\0".join([*reversed(names), form])
