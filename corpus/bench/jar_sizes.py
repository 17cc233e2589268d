"""How the default jar's size compares with that of unpack200's, over the reference packages."""

import io

from kit import reference_tools
from pack200.jar.model import Entry, Jar
from pack200.jar.writer import Style, write_jar
from pack200.tasks.loading import read_jar

LARGEST = 6_000_000


def excess(path):
    """By how many percent our jar is larger, with every entry deflated."""
    jar = Jar([Entry(entry.name, entry.data) for entry in read_jar(path.read_bytes()).entries])
    fast, exact = (write_jar(jar, io.BytesIO(), style) for style in (Style.FAST, Style.JDK))
    return 100 * (fast / exact - 1)


def main():
    jars = reference_tools.package_jars() + reference_tools.module_jars()
    rows = sorted((excess(path), path.name) for path in jars if path.stat().st_size < LARGEST)
    print(f"{len(rows)} jars; median {rows[len(rows) // 2][0]:+.1f}%; the worst:")
    for percent, name in rows[:-6:-1]:
        print(f"{percent:+.1f}% {name}")


if __name__ == "__main__":
    main()
