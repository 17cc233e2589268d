"""Takes out of manifests and signature files the digests that can be computed, and puts them back.

A digest that is right becomes as many stars, and stars become the digest, so each step is its own
inverse. This is stored format, so it reads the text by rules of its own, which never change.
"""

# Runs interpreted.

import hashlib
import re
from binascii import b2a_base64
from functools import cache
from typing import Final

from pack200.jar.model import Entry

MANIFEST: Final = "META-INF/MANIFEST.MF"
MOST_HELD: Final = 128 << 20  # bytes in a zip whose digests are computed: both sides hold it

_SIGNATURE: Final = re.compile(r"META-INF/[^/]*\.SF")
_SECTION_END: Final = re.compile(rb"(?<=\n\r\n)|(?<=\n\n)")
_VALUE: Final = rb": ([^\r\n]*+(?:\r?\n [^\r\n]*+)*+)"
_NAME: Final = re.compile(rb"Name" + _VALUE)
_DIGEST: Final = re.compile(
    rb"^(MD5|SHA-?(?:1|256|384|512))-Digest(|-Manifest|-Manifest-Main-Attributes)" + _VALUE, re.M
)
_BREAK: Final = re.compile(rb"(\r?\n )")

_Subjects = dict[tuple[bytes, bytes], bytes]  # by a section's name and what follows "-Digest"


def may_change(name: str) -> bool:
    return name == MANIFEST or _SIGNATURE.fullmatch(name) is not None


def lines(entries: list[Entry]) -> int:
    """How many `turn` may read."""
    return sum(entry.data.count(b"\n") for entry in entries if may_change(entry.name))


def turn(entries: list[Entry], is_recording: bool) -> list[Entry]:
    """The entries of one zip, of which the manifest and the signature files may change."""
    turned = list(entries)
    places = [at for at, entry in enumerate(entries) if entry.name == MANIFEST]
    if not places:
        return turned
    signatures = {at for at, entry in enumerate(entries) if _SIGNATURE.fullmatch(entry.name)}
    files = {
        (entry.name.encode(errors="replace"), b""): entry.data
        for entry in entries
        if not may_change(entry.name)
    }
    turned[places[0]] = _Turner(files).turn(entries[places[0]])
    manifest = (entries if is_recording else turned)[places[0]].data
    sections = _SECTION_END.split(manifest)
    parts = {(_name(section), b""): section for section in sections}
    parts |= {(b"", b"-Manifest"): manifest, (b"", b"-Manifest-Main-Attributes"): sections[0]}
    turner = _Turner(parts)
    for at in signatures:
        turned[at] = turner.turn(entries[at])
    return turned


class _Turner:
    def __init__(self, subjects: _Subjects) -> None:
        @cache
        def digest(algorithm: bytes, name: bytes, suffix: bytes) -> bytes:
            method = algorithm.replace(b"-", b"").lower().decode()
            hashed = hashlib.new(method, subjects[name, suffix], usedforsecurity=False)
            return b2a_base64(hashed.digest(), newline=False)

        self._subjects = subjects
        self._digest = digest

    def turn(self, entry: Entry) -> Entry:
        return entry.replace(data=b"".join(map(self._section, _SECTION_END.split(entry.data))))

    def _section(self, section: bytes) -> bytes:
        if b"-Digest" not in section:
            return section
        name = _name(section)

        def attribute(found: re.Match[bytes]) -> bytes:
            algorithm, suffix, value = found.groups()
            if (name, suffix) not in self._subjects:
                return found[0]
            return found[0].removesuffix(value) + _swap(
                value, self._digest(algorithm, name, suffix)
            )

        return _DIGEST.sub(attribute, section)


def _name(section: bytes) -> bytes:
    found = _NAME.match(section)
    return _BREAK.sub(b"", found[1]) if found else b""


def _swap(value: bytes, digest: bytes) -> bytes:
    """The line breaks stay where they are."""
    parts = _BREAK.split(value)
    stars = b"*" * len(digest)
    other = {digest: stars, stars: digest}.get(b"".join(parts[::2]))
    if other is None:
        return value
    for at in range(0, len(parts), 2):
        parts[at], other = other[: len(parts[at])], other[len(parts[at]) :]
    return b"".join(parts)
