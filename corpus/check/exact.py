"""Checks that every jar under some folders comes back byte for byte, and prints what that costs."""

import argparse
import sys
from pathlib import Path
from statistics import median, quantiles

import pack200
from pack200 import PackOptions

LEAST_SIZE = 100_000  # of a jar whose cost counts


def trip(jar):
    """Whether it came back, and how many times larger its archive is for that."""
    original = jar.read_bytes()
    packed = pack200.pack(original)
    came_back = pack200.unpack(packed.data).data == original
    if len(original) < LEAST_SIZE:
        return came_back, None, packed
    inexact = pack200.pack(original, None, PackOptions(exact=False))
    return came_back, packed.output_size / inexact.output_size, packed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--largest", type=int, default=10**9, help="leave out larger jars")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth jar")
    arguments = parser.parse_args()
    found = sorted(path for folder in arguments.folders for path in folder.rglob("*"))
    jars = [path for path in found if path.is_file() and path.stat().st_size <= arguments.largest]
    jars = jars[:: arguments.every]
    costs, failures, wrapped = [], 0, 0
    for jar in jars:
        try:
            came_back, ratio, packed = trip(jar)
        except pack200.Pack200Error as error:
            came_back, ratio, packed = False, None, error
        failures += not came_back
        wrapped += came_back and packed.version is None
        costs += [100 * (ratio - 1)] if ratio else []
        if not came_back or (ratio and ratio > 1.04):
            print(jar.name, f"{ratio - 1:+.1%} {packed.fallback or ''}" if came_back else packed)
    print(f"{len(jars) - failures} of {len(jars)} came back; {wrapped} were only wrapped")
    print(f"cost on the {len(costs)} of {LEAST_SIZE:,} bytes or more: median", end=" ")
    print(f"{median(costs):.2f}%, 90th centile {quantiles(costs, n=10)[-1]:.2f}%")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
