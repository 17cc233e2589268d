"""Takes back what a class has sent, when it turns out that it must travel as a file."""

from typing import Final, final

from librt.vecs import append, vec

from pack200.ints import IntList


@final
class Checkpoint:
    def __init__(self) -> None:
        self._lists = vec[IntList]()
        self._sizes: Final = IntList()

    def watch(self, values: IntList) -> IntList:
        self._lists = append(self._lists, values)
        self._sizes.put(values.size)
        return values

    def save(self) -> None:
        self._sizes.size = 0
        for values in self._lists:
            self._sizes.put(values.size)

    def restore(self) -> None:
        for at in range(self._sizes.size):
            self._lists[at].size = self._sizes.at(at)
