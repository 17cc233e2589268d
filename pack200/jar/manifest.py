"""Manifests and signature files (the JAR File Specification), and the digests in them.

This checks that a signed jar is intact. Who signed it is for `jarsigner` to say.
"""

# Runs interpreted.

import binascii
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pack200.jar.model import Entry
from pack200.limits import DEFAULT_LIMITS, Limits

MANIFEST_NAME = "META-INF/MANIFEST.MF"

# Java looks under the plain numbers from 8 up, and never for a name that is itself in META-INF.
_VERSIONED = re.compile(r"META-INF/versions/([89]|[1-9][0-9]{1,8})/(?!META-INF/)(.*)", re.DOTALL)
_LINE = re.compile(rb"([^\r\n]*)(?:\r\n|\n|\r|\Z)")
_SIGNATURE_PART = re.compile(r"META-INF/(?:[^/]*\.(?:SF|RSA|DSA|EC)|SIG-[^/]*)", re.I | re.A)
# Java's names for digests, in lower case, and hashlib's.
_ALGORITHMS = {
    "md5": "md5",
    "sha": "sha1",
    "sha1": "sha1",
    "sha-1": "sha1",
    **{f"sha{dash}{bits}": f"sha{bits}" for dash in ("", "-") for bits in (224, 256, 384, 512)},
    **{f"sha3-{bits}": f"sha3_{bits}" for bits in (224, 256, 384, 512)},
}


class Section(NamedTuple):
    """Attributes by their names in lower case, and the bytes that a signature covers."""

    attributes: dict[str, str]
    raw: bytes

    def get(self, name: str) -> str | None:
        return self.attributes.get(name.lower())

    def digests(self, suffix: str = "-digest") -> dict[str, str]:
        """The Base64 digests in known algorithms, by hashlib's names for those."""
        return {
            _ALGORITHMS[key.removesuffix(suffix)]: value.strip()
            for key, value in self.attributes.items()
            if key.endswith(suffix) and key.removesuffix(suffix) in _ALGORITHMS
        }

    def confirms(self, data: bytes, suffix: str = "-digest") -> bool | None:
        """Whether `data` has every digest given here. None if there is none to check."""
        import hashlib

        verdicts = [
            binascii.b2a_base64(hashlib.new(name, data, usedforsecurity=False).digest()).strip()
            == digest.encode()
            for name, digest in self.digests(suffix).items()
        ]
        return all(verdicts) if verdicts else None


class Manifest(NamedTuple):
    """A manifest, or a signature file, which has the same form."""

    main: Section
    sections: dict[str, Section]
    """The sections after the main one, by the entry that each names."""

    @property
    def main_class(self) -> str | None:
        """The class to launch, with dots."""
        return (self.main.get("Main-Class") or "").strip() or None

    @property
    def is_multi_release(self) -> bool:
        return (self.main.get("Multi-Release") or "").strip().lower() == "true"

    def confirms(self, name: str, data: bytes) -> bool | None:
        """Whether `data` has the digests given for the entry `name`. None if there is none."""
        return self.sections[name].confirms(data) if name in self.sections else None


class DigestReport(NamedTuple):
    """What `check_digests` found. Each list holds entry names."""

    matched: list[str]
    changed: list[str]
    """Entries whose bytes do not have the manifest's digest."""
    unsigned: list[str]
    """Files that the manifest gives no digest for, other than those of the signature."""
    broken_signatures: list[str]
    """Signature files whose digests the manifest does not have."""

    @property
    def ok(self) -> bool:
        return not self.changed and not self.broken_signatures


def parse(data: bytes) -> Manifest:
    """Read any bytes as well as they can be: a line that is no attribute is passed over."""
    main, *others = _sections(data)
    groups: dict[str, list[Section]] = {}
    for section in others:
        if (name := section.get("Name")) is not None:
            groups.setdefault(name, []).append(section)
    return Manifest(main, {name: _merge(group) for name, group in groups.items()})


def find(entries: Iterable[Entry], limits: Limits = DEFAULT_LIMITS) -> Manifest | None:
    """A jar's manifest, if it has one."""
    found, _ = _signing_entries(entries, limits)
    return None if found is None else parse(found.data)


def split_release(name: str) -> tuple[int, str]:
    """The Java release that a multi-release jar keeps an entry for, or 0, and its plain name."""
    versioned = _VERSIONED.match(name)
    return (int(versioned[1]), versioned[2]) if versioned else (0, name)


def is_signature_part(name: str) -> bool:
    """Whether `name` is that of a signature file or its block."""
    return _SIGNATURE_PART.fullmatch(name) is not None


def is_signed(entries: Iterable[Entry]) -> bool:
    """Whether the jar has a signature file."""
    return any(_is_signature_file(entry.name) for entry in entries)


def signed_names(entries: Iterable[Entry], limits: Limits = DEFAULT_LIMITS) -> set[str]:
    """The names whose bytes a signature covers: none, if the jar is not signed."""
    manifest, signatures = _signing_entries(entries, limits)
    if manifest is None or not signatures:
        return set()
    return {name for name, section in parse(manifest.data).sections.items() if section.digests()}


def check_digests(entries: Iterable[Entry], limits: Limits = DEFAULT_LIMITS) -> DigestReport:
    """Check the entries against the manifest, and the manifest against each signature file.

    As in Java, a digest whose entry is gone is no fault.
    """
    if isinstance(entries, Iterator):
        entries = list(entries)
    found, signatures = _signing_entries(entries, limits)
    raw = b"" if found is None else found.data
    manifest = parse(raw)
    verdicts = [(entry.name, manifest.confirms(entry.name, entry.data)) for entry in entries]
    return DigestReport(
        matched=[name for name, verdict in verdicts if verdict],
        changed=[name for name, verdict in verdicts if verdict is False],
        unsigned=[name for name, verdict in verdicts if verdict is None and _can_be_signed(name)],
        broken_signatures=[
            entry.name for entry in signatures if not _covers(parse(entry.data), manifest, raw)
        ],
    )


def _can_be_signed(name: str) -> bool:
    return not (name.endswith("/") or name.upper() == MANIFEST_NAME or is_signature_part(name))


def _covers(signature: Manifest, manifest: Manifest, raw: bytes) -> bool:
    """A signature holds if the whole manifest is as it was, or else each section that it signed."""
    if signature.main.confirms(raw, "-digest-manifest"):
        return True
    if signature.main.confirms(manifest.main.raw, "-digest-manifest-main-attributes") is False:
        return False
    return bool(signature.sections) and all(
        name in manifest.sections and section.confirms(manifest.sections[name].raw) is not False
        for name, section in signature.sections.items()
    )


def _is_signature_file(name: str) -> bool:
    return name[-3:].upper() == ".SF" and is_signature_part(name)


def _signing_entries(entries: Iterable[Entry], limits: Limits) -> tuple[Entry | None, list[Entry]]:
    """The manifest and the signature files."""
    manifest = None
    signatures = []
    for entry in entries:
        if manifest is None and entry.name.upper() == MANIFEST_NAME:
            manifest = entry
        elif _is_signature_file(entry.name):
            signatures.append(entry)
    texts = [entry.data for entry in [manifest, *signatures] if entry is not None]
    limits.check("manifest_lines", sum(max(map(text.count, (b"\n", b"\r"))) for text in texts))
    return manifest, signatures


def _sections(data: bytes) -> Iterator[Section]:
    """The main section, even if it is empty, then the others. Each ends with its blank line."""
    start = 0
    lines: list[list[bytes]] = []
    for match in _LINE.finditer(data):
        line = match[1]
        if line.startswith(b" ") and lines:
            lines[-1].append(line[1:])  # joined before decoding: a break may split a character
        elif line:
            lines.append([line])
        else:
            if lines or start == 0:
                yield Section(_attributes(lines), data[start : match.end()])
            start, lines = match.end(), []


def _attributes(lines: list[list[bytes]]) -> dict[str, str]:
    pairs = (b"".join(parts).decode(errors="replace").partition(":") for parts in lines)
    return {key.lower(): value.removeprefix(" ") for key, colon, value in pairs if colon}


def _merge(group: list[Section]) -> Section:
    """Sections that share a name count as one."""
    attributes = {key: value for section in group for key, value in section.attributes.items()}
    return Section(attributes, b"".join(section.raw for section in group))
