"""Plant faults that a codec could have, and count how many each of roundtrip's checks catches."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from kit.faults import CHECKS, study
from kit.reference_tools import benchmark_jar


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jars", nargs="*", type=Path, help="default: ant and guava")
    parser.add_argument("--count", type=int, default=150, help="of each fault in each jar")
    arguments = parser.parse_args()
    tallies = study(arguments.jars or map(benchmark_jar, ("ant", "guava")), arguments.count)
    tallies["all"] = total = sum(tallies.values(), Counter())
    print("| Fault | Planted | Comparison | Verifier | Execution | Together |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, tally in tallies.items():
        shares = [f"{100 * tally[check] // tally['planted']}%" for check in (*CHECKS, "any")]
        print("|", " | ".join([name.replace("_", " "), f"{tally['planted']:,}", *shares]), "|")
    sys.exit(0 if total["any"] == total["planted"] else 1)


if __name__ == "__main__":
    main()
