"""The archives that the reference packers give, kept in `archives/` in the reference folder."""

import os
from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

from kit.reference_tools import (
    JDK8,
    JDK11,
    ROOT,
    commons_compress_pack,
)

CACHE = ROOT / "archives"
PACK_TIMEOUT = 4 * 3600  # stress.coding on rt.jar, on a busy machine
PACKERS = (JDK11, JDK8)
SETTINGS = ("-E5", "-E1", "-E9", "-S100000", "-G", "-O")
SEEDS = range(1, 21)


class Recipe(NamedTuple):
    """One way in which a reference packer packs."""

    name: str
    pack: Callable

    def path(self, jar):
        return CACHE / jar.stem / f"{self.name}.pack.gz"

    def archive(self, jar):
        """The archive of this jar, from the cache if it is there."""
        path = self.path(jar)
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            unfinished = path.with_name(f".{os.getpid()}.{path.name}")
            try:
                self.pack(jar, unfinished).replace(path)
            finally:
                unfinished.unlink(missing_ok=True)
        return path


def _recipe(name, pack, setting):
    one_core = "-J-XX:+UseSerialGC"
    return Recipe(name, lambda jar, out: pack(jar, out, setting, one_core, timeout=PACK_TIMEOUT))


# The seeds alternate between the two JDKs.
RECIPES = [
    *(_recipe(f"jdk{jdk.version}{flag}", jdk.pack, flag) for jdk in PACKERS for flag in SETTINGS),
    *(
        _recipe(f"jdk{jdk.version}-stress{seed}", jdk.pack_at_random, seed)
        for seed, jdk in zip(SEEDS, cycle(PACKERS))
    ),
]
DEFAULT = RECIPES[0]
COMMONS_COMPRESS = Recipe("commons-compress", commons_compress_pack)
