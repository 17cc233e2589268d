"""Seeded data on which Info-ZIP's `zip` ends its blocks in each of its ways."""

import hashlib
import subprocess
import zipfile


def noise(size, seed=0):
    return hashlib.shake_128(b"%d" % seed).digest(size)


def halved(zeros):
    """Its 4,096th token is a long match, and the number of zeros decides if that ends the block."""
    return bytes(zeros) + noise(4076) + noise(4076)[100:300] + noise(50, 1)


CASES = {
    "the most that zlib shares": bytes(4096) + noise(4096),
    "not quite halved": halved(4140),
    "just halved": halved(4141),
    "mostly matches": noise(26000).translate(b"abcdefgh" * 32),
    "a full block": noise(32767).translate(bytes(range(128)) * 2) + noise(3000, 1),
    "stored before the slide": bytes(28600) + noise(36673),
    "slides at the very end": bytes(28600) + noise(36674),
    "slides past a block's start": bytes(28600) + noise(38000),
}


def zipped(files, level, folder):
    """The zip that the real `zip` makes of these, and the stream of each."""
    for name, data in files.items():
        (folder / name).write_bytes(data)
    subprocess.run(["zip", f"-qX{level}", "made.zip", *files], cwd=folder, check=True, timeout=60)
    made = (folder / "made.zip").read_bytes()
    with zipfile.ZipFile(folder / "made.zip") as archive:
        return made, {
            info.filename: made[info.header_offset + 30 + len(info.filename) :][
                : info.compress_size
            ]
            for info in archive.infolist()
        }
