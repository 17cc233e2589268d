"""Manifests and signature files (the JAR File Specification), and the digests in them.

This checks that a signed jar is intact. Who signed it is for `jarsigner` to say.
"""

# Runs interpreted.

import binascii
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pack200.jar.model import Entry
from pack200.limits import DEFAULT_LIMITS, Limits

MANIFEST_NAME = "META-INF/MANIFEST.MF"

# Java looks under the plain numbers from 8 up, and never for a name that is itself in META-INF.
_VERSIONED = re.compile(r"META-INF/versions/([89]|[1-9][0-9]{1,8})/(?!META-INF/)(.*)", re.DOTALL)
_LINE = re.compile(rb"([^\r\n]*)(?:\r\n|\n|\r|\Z)")
_MANIFEST = re.compile(re.escape(MANIFEST_NAME), re.I | re.A)
_SIGNATURE_PART = re.compile(r"META-INF/(?:.*\.(?:SF|RSA|DSA|EC)|SIG-[^/]*)", re.I | re.A | re.S)
_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/]+")  # Java passes over these, and needs no padding
# Java's names for digests, in lower case and with no dashes, and hashlib's. That has no MD2.
_ALGORITHMS = {
    "md5": "md5",
    "sha": "sha1",
    **{f"sha{bits}": f"sha{bits}" for bits in (1, 224, 256, 384, 512)},
    **{f"sha512/{bits}": f"sha512_{bits}" for bits in (224, 256)},
    **{f"sha3{bits}": f"sha3_{bits}" for bits in (224, 256, 384, 512)},
    **{f"shake{bits}{size}": f"shake_{bits}" for bits in (128, 256) for size in ("", 2 * bits)},
}
_SHAKE_SIZES = {"shake_128": 32, "shake_256": 64}

Digests = dict[str, str]
"""Base64 digests by the keys of `_ALGORITHMS`. One under "" is in some other algorithm."""
_Digester = Callable[[str, bytes], str | None]


class Section(NamedTuple):
    """Attributes by their names in lower case, and the bytes that a signature covers."""

    attributes: dict[str, str]
    raw: bytes

    def get(self, name: str) -> str | None:
        return self.attributes.get(name.lower())

    def digests(self, suffix: str = "-digest") -> Digests:
        digests = {}
        for key, value in self.attributes.items():
            if key.endswith(suffix):
                algorithm = key.removesuffix(suffix).replace("-", "")
                digests[algorithm if algorithm in _ALGORITHMS else ""] = _NOT_BASE64.sub("", value)
        return digests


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

    def digests(self, name: str) -> Digests:
        """Those given for the entry `name`, in the section that Java would take for it."""
        found = (self.sections[each] for each in _spellings(name) if each in self.sections)
        return next((section.digests() for section in found), {})

    def confirms(self, name: str, data: bytes) -> bool | None:
        """Whether `data` has the digests of the entry `name`. None if none can be checked."""
        return _confirms(self.digests(name), data, _digest)


class DigestReport(NamedTuple):
    """What `check_digests` found. Each list holds entry names."""

    matched: list[str]
    changed: list[str]
    """Entries whose bytes do not have the manifest's digest."""
    unsigned: list[str]
    """Files that the manifest gives no digest for, other than those of the signature."""
    broken_signatures: list[str]
    """Signature files whose digests the manifest does not have."""
    unchecked: list[str]
    """Entries and signature files with a digest in an algorithm that we cannot compute."""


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
    manifests, _ = _signing_entries(entries, limits)
    return parse(manifests[-1].data) if manifests else None  # of several, Java takes the last


def split_release(name: str) -> tuple[int, str]:
    """The Java release that a multi-release jar keeps an entry for, or 0, and its plain name."""
    versioned = _VERSIONED.match(name)
    return (int(versioned[1]), versioned[2]) if versioned else (0, name)


def is_manifest(name: str) -> bool:
    return _MANIFEST.fullmatch(name) is not None


def is_signature_part(name: str) -> bool:
    """Whether `name` may be that of a signature file or its block."""
    return _SIGNATURE_PART.fullmatch(name) is not None


def signature_names(names: Iterable[str]) -> set[str]:
    """Those of a jar's signature files and their blocks.

    Java 8 and 11 also honour a pair in a subfolder. There, a file by itself is only a resource.
    """
    parts = {name: name.upper().rpartition(".")[0] for name in names if is_signature_part(name)}
    files = {stem for name, stem in parts.items() if _is_signature_file(name)}
    pairs = files & {stem for name, stem in parts.items() if not _is_signature_file(name)}
    return {name for name, stem in parts.items() if name.count("/") == 1 or stem in pairs}


def is_signed(entries: Iterable[Entry]) -> bool:
    """Whether the jar has a signature file."""
    return any(map(_is_signature_file, signature_names(entry.name for entry in entries)))


def signed_names(entries: Iterable[Entry], limits: Limits = DEFAULT_LIMITS) -> set[str]:
    """Every name under which some Java would hold an entry to a signed digest.

    Of `entries`, it needs only those that `is_manifest` or `is_signature_part` picks.
    """
    manifests, signatures = _signing_entries(entries, limits)
    return {
        spelling
        for manifest in (manifests if signatures else [])
        for name, section in parse(manifest.data).sections.items()
        if section.digests()
        for spelling in _spellings(name)
    }


def check_digests(entries: Sequence[Entry], limits: Limits = DEFAULT_LIMITS) -> DigestReport:
    """Check the entries against the manifest, and the manifest against each signature file.

    As in Java, a digest whose entry is gone is no fault.
    """
    manifests, signatures = _signing_entries(entries, limits)
    raw = manifests[-1].data if manifests else b""
    manifest = parse(raw)
    # Many entries may share a section, and many signature files sign the same bytes.
    digests, digest = cache(manifest.digests), cache(_digest)
    own = signature_names(entry.name for entry in entries)
    report = DigestReport([], [], [], [], [])
    for entry in entries:
        if given := digests(entry.name):
            verdict = _confirms(given, entry.data, _digest)
            kept = report.matched if verdict and "" not in given else report.unchecked
            (report.changed if verdict is False else kept).append(entry.name)
        elif not (entry.name.endswith("/") or is_manifest(entry.name) or entry.name in own):
            report.unsigned.append(entry.name)
    for entry in signatures:
        verdict = _covers(parse(entry.data), manifest, raw, digest)
        if not verdict:
            (report.unchecked if verdict is None else report.broken_signatures).append(entry.name)
    return report


def _spellings(name: str) -> list[str]:
    """The names that Java takes for the same entry, in the order in which it tries them."""
    plain = name.removeprefix("./").removeprefix("/")
    return [plain, f"./{plain}", f"/{plain}", f".//{plain}"]


def _digest(algorithm: str, data: bytes) -> str | None:
    """None if this Python cannot compute it."""
    import hashlib

    name = _ALGORITHMS.get(algorithm, "")
    if name not in hashlib.algorithms_available:
        return None
    hashed = hashlib.new(name, data, usedforsecurity=False)
    size = [_SHAKE_SIZES[name]] if name in _SHAKE_SIZES else []
    return binascii.b2a_base64(hashed.digest(*size)).decode().rstrip("=\n")


def _confirms(given: Digests, data: bytes, digest: _Digester) -> bool | None:
    """As in Java, all digests in known algorithms must hold. None if there is no such."""
    computed = {algorithm: digest(algorithm, data) for algorithm in given}
    verdicts = [found == given[algorithm] for algorithm, found in computed.items() if found]
    return all(verdicts) if verdicts else None


def _covers(signature: Manifest, manifest: Manifest, raw: bytes, digest: _Digester) -> bool | None:
    """A signature holds if the whole manifest is as it was, or else each section that it signed."""
    whole = signature.main.digests("-digest-manifest")
    if any(digest(algorithm, raw) == value for algorithm, value in whole.items()):
        return True
    verdicts = {
        name in manifest.sections
        and _confirms(section.digests(), manifest.sections[name].raw, digest)
        for name, section in signature.sections.items()
    }
    if not verdicts:
        return _confirms(whole, raw, digest) if whole else False
    if main := signature.main.digests("-digest-manifest-main-attributes"):
        verdicts.add(_confirms(main, manifest.main.raw, digest))
    return False if False in verdicts else None if None in verdicts else True


def _is_signature_file(name: str) -> bool:
    return name[-3:].upper() == ".SF"


def _signing_entries(entries: Iterable[Entry], limits: Limits) -> tuple[list[Entry], list[Entry]]:
    """The manifests and the signature files."""
    found = [each for each in entries if is_manifest(each.name) or is_signature_part(each.name)]
    names = set(filter(_is_signature_file, signature_names(each.name for each in found)))
    manifests = [each for each in found if is_manifest(each.name)]
    signatures = [each for each in found if each.name in names]
    texts = [each.data for each in manifests + signatures]
    limits.check("manifest_lines", sum(max(map(text.count, (b"\n", b"\r"))) for text in texts))
    return manifests, signatures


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
