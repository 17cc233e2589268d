"""Pack and unpack very large input under the default limits, beside input a tenth the size.

Each large jar is compared with a tenth of its own entries. Costs are per byte of the entries, after
what the command costs on an empty jar.
"""

import filecmp
import random
import sys
import tempfile
import zipfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from kit.caps import measure
from kit.reference_tools import KOTLIN_JARS, benchmark_jar, find

MOST_GROWTH = 1.5


def pack200(*arguments):
    done = measure([sys.executable, "-P", "-m", "pack200", *arguments])
    if done.status:
        sys.exit(done.output)
    return done


def trip(jar, folder):
    """The runs of `pack` and of `unpack`."""
    archive = folder / "trip.pack.gz"
    return pack200("pack", jar, archive), pack200("unpack", archive, folder / "trip.jar")


def write_part(jar, part, share):
    """Ten runs of entries, spread evenly over the jar. Returns the bytes in all and in the part."""
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(part, "w") as out:
        total = sum(info.file_size for info in source.infolist())
        passed = 0
        for info in source.infolist():
            if passed * 10 / total % 1 < share:
                out.writestr(info, source.read(info))
            passed += info.file_size
        return total, sum(info.file_size for info in out.infolist())


def apart(function, *arguments):
    """So that its memory does not count as a command's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def scales(jar, folder):
    part = folder / "part.jar"
    apart(write_part, jar, part, 0)
    empty = trip(part, folder)
    whole_size, part_size = apart(write_part, jar, part, 0.1)
    runs = zip(("pack", "unpack"), empty, trip(part, folder), trip(jar, folder), strict=True)
    pack200("diff", jar, folder / "trip.jar")
    worst = 0
    for command, base, small, large in runs:
        time = (large.seconds - base.seconds) / (small.seconds - base.seconds)
        memory = (large.memory - base.memory) / (small.memory - base.memory)
        time, memory = (growth * part_size / whole_size for growth in (time, memory))
        print(
            f"{jar.name:20} {whole_size / 1e6:4.0f} MB {command:7}{large.seconds:5.1f} s of CPU "
            f"{large.memory >> 20:5} MiB; per byte {time:.2f}x the time, {memory:.2f}x the memory"
        )
        worst = max(worst, time, memory)
    print(f"{'':20} segments: {apart(count_segments, folder)}")
    return worst <= MOST_GROWTH


def count_segments(folder):
    import pack200

    return len(pack200.inspect(folder / "trip.pack.gz").segments)


def write_resource(jar, mebibytes):
    """One stored file that compresses well, though not to nothing."""
    noise = random.Random(0)
    with zipfile.ZipFile(jar, "w") as out:
        out.writestr("before", b"1")
        with out.open("large", "w") as large:
            for _ in range(mebibytes * 16):
                large.write(noise.randbytes(1024) * 64)
        out.writestr("after", b"2")


def extract(jar, folder):
    with zipfile.ZipFile(jar) as opened:
        return opened.extract("large", folder)


def resource_survives(folder):
    jar = folder / "resource.jar"
    write_resource(jar, 1024)
    for command, run in zip(("pack", "unpack"), trip(jar, folder), strict=True):
        print(f"a file of 1 GiB {command:7}{run.seconds:5.1f} s of CPU {run.memory >> 20:5} MiB")
    print(f"{'':20} segments: {apart(count_segments, folder)}")
    copies = extract(jar, folder / "old"), extract(folder / "trip.jar", folder / "new")
    return filecmp.cmp(*copies, shallow=False)


def main():
    jars = benchmark_jar("rt"), find(KOTLIN_JARS) / "kotlin-compiler.jar"
    with tempfile.TemporaryDirectory() as name:
        results = [*(scales(jar, Path(name)) for jar in jars), resource_survives(Path(name))]
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
