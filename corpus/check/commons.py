"""Check that Commons Compress reads our archives wherever it reads the JDK's, to the same entries.

It reads only archives of Java 1.1 to 5, so give it jars of that age.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from kit.commons import compare
from pack200 import PackOptions


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of jars")
    parser.add_argument("--efforts", type=int, nargs="+", default=[1, 5, 9], metavar="EFFORT")
    arguments = parser.parse_args()
    jars = sorted(arguments.folder.glob("*.jar"))
    options = {f"effort {effort}": PackOptions(effort=effort) for effort in arguments.efforts}
    with tempfile.TemporaryDirectory() as scratch:
        outcomes = compare(jars, options, Path(scratch))
    for jar, outcome in zip(jars, outcomes, strict=True):
        for fault in outcome.faults:
            print(f"FAILED  {jar.name}, {fault}")
    compared = sum(outcome.compared for outcome in outcomes)
    failed = sum(bool(outcome.faults) for outcome in outcomes)
    print(f"{len(jars)} jars, {compared} read from the JDK's archive, {failed} of those failed")
    return failed > 0 or compared == 0


if __name__ == "__main__":
    sys.exit(main())
