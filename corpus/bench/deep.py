"""Deep archives of whole applications, beside other lossless tools. Needs `xz` and `zstd`.

"Flat" is every entry at every level, inflated, joined and put through `xz -9` on one thread.
The other tools' figures are kept in the reference folder, since they take far longer than ours.
"""

import argparse
import filecmp
import io
import json
import os
import sys
import tarfile
import tempfile
import time
import zipfile
import zlib
from pathlib import Path

from bench.speed import print_cells
from kit.reference_tools import ROOT, find, run

PACK200 = [sys.executable, "-P", "-m", "pack200"]
KEPT = ROOT / "deep"
HOUR = 3600


def as_tar(folder, target):
    with tarfile.open(target, "w", format=tarfile.GNU_FORMAT, dereference=True) as tar:
        tar.add(folder, folder.name)


def as_zip(folder, target, method=zipfile.ZIP_DEFLATED, pattern="*"):
    with zipfile.ZipFile(target, "w", method) as archive:
        for path in sorted(folder.rglob(pattern)):
            archive.write(path, path.relative_to(folder.parent))


def as_fat_jar(folder, target):
    as_zip(folder / "lib", target, zipfile.ZIP_STORED, "*.jar")


APPLICATIONS = {
    "maven.tar": ("maven/opt/maven", as_tar),
    "maven.zip": ("maven/opt/maven", as_zip),
    "maven-lib.jar": ("maven/opt/maven", as_fat_jar),
    "groovy.tar": ("groovy/libexec/groovy", as_tar),
    "kotlin.tar": ("kotlin/libexec/kotlin", as_tar),
}


def made(name):
    """One of the `APPLICATIONS`, any jar, or any folder as a tar."""
    if name not in APPLICATIONS and Path(name).is_file():
        return Path(name)
    folder, make = APPLICATIONS.get(name, (None, as_tar))
    path = KEPT / (name if folder else f"{Path(name).name}.tar")
    if not path.exists():
        KEPT.mkdir(exist_ok=True)
        make(find(folder) if folder else Path(name), path)
    return path


def leaves(file):
    """Each file that holds no others, and whether it was deflated."""
    if tarfile.is_tarfile(file):
        with tarfile.open(fileobj=file) as tar:
            members = [(tar.extractfile(each).read(), False) for each in tar if each.isfile()]
    else:
        with zipfile.ZipFile(file) as jar:
            members = [(jar.read(each), each.compress_type != 0) for each in jar.infolist()]
    for data, is_deflated in members:
        if data.startswith(b"PK\3\4"):
            yield from leaves(io.BytesIO(data))
        else:
            yield data, is_deflated


def timed(*command):
    start = time.perf_counter()
    run(*command, timeout=HOUR)
    return time.perf_counter() - start


def others(path, scratch):
    """Sizes, and the processor time that xz and zlib take on the flat entries."""
    record = KEPT / f"{path.name}.json"
    if not record.exists():
        flat, deflating = scratch / "flat", 0
        with path.open("rb") as file, flat.open("wb") as out:
            for data, is_deflated in leaves(file):
                out.write(data)
                start = time.process_time()
                zlib.compress(data if is_deflated else b"", 6, -15)
                deflating += time.process_time() - start

        def squeezed(command, source):
            run("sh", "-c", f'{command} <"$0" >"$1"', source, scratch / "out", timeout=HOUR)
            return (scratch / "out").stat().st_size

        before = os.times().children_user
        figures = {"flat": squeezed("xz -9 -T1", flat)}
        figures |= {"xz seconds": os.times().children_user - before, "zlib seconds": deflating}
        figures |= {"xz": squeezed("xz -T1", path), "zstd": squeezed("zstd -19 --long", path)}
        record.write_text(json.dumps(figures))
    return json.loads(record.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="*", help=f"jars, folders, or: {' '.join(APPLICATIONS)}")
    parser.add_argument("--runs", type=int, default=3, help="the best counts; 0 skips ours")
    arguments = parser.parse_args()
    KEPT.mkdir(exist_ok=True)
    print("| Input | Bytes | `xz` | `zstd -19 --long` | Flat | Ours | Flat / ours |", end=" ")
    print("Pack, s | Flat's `xz` / pack | Unpack, s | Unpack / zlib |\n|---|" + "--:|" * 10)
    for path in map(made, arguments.inputs or APPLICATIONS):
        with tempfile.TemporaryDirectory() as folder:
            archive, copy = Path(folder, "a.pack.xz"), Path(folder, "copy")
            theirs, runs = others(path, Path(folder)), range(arguments.runs)
            if not runs:
                continue
            packing = min(timed(*PACK200, "pack", "--deep", path, archive) for _ in runs)
            unpacking = min(timed(*PACK200, "unpack", archive, copy) for _ in runs)
            assert filecmp.cmp(path, copy, shallow=False), f"{path} did not come back"
            ours = archive.stat().st_size
        sizes = path.stat().st_size, theirs["xz"], theirs["zstd"], theirs["flat"], ours
        figures = theirs["flat"] / ours, packing, theirs["xz seconds"] / packing
        figures += unpacking, unpacking / theirs["zlib seconds"]
        cells = [path.name, *(f"{n:,}" for n in sizes), *(f"{x:.2f}" for x in figures)]
        print_cells(*cells)


if __name__ == "__main__":
    main()
