"""Make the archives that the reference packers give for the benchmark jars, and keep them.

They go into `archives/` in the reference folder. The other scripts make what they lack; running
this one first does the slow part ahead of time. It can be stopped and started again.
"""

import argparse
import os
from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

from reference_tools import (
    BENCHMARK_JARS,
    JDK8,
    JDK11,
    ROOT,
    ToolFailed,
    benchmark_jar,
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jars", nargs="*", default=list(BENCHMARK_JARS), help="default: all")
    for name in parser.parse_args().jars:
        for recipe in RECIPES:
            try:
                print(recipe.archive(benchmark_jar(name)), flush=True)
            except ToolFailed as error:
                print(f"{name} {recipe.name}: {error}", flush=True)


if __name__ == "__main__":
    main()
