"""What `check/fuzz.py` feeds: each parser, with sound inputs to start from.

A target takes a sound input and a damaged one. It returns what came of the damaged one, or raises
one of the package's errors. Any other exception is a fault.
"""

import gzip
import io
import lzma
import tarfile
import zlib
from functools import cache, partial
from random import Random
from typing import NamedTuple

import pack200
from kit import fixtures, hand_built, odd_zips, programs
from kit.assembler import ClassBuilder
from kit.damage import damaged
from kit.mutations import mutate
from kit.odd_zips import Item
from kit.segments import Segment
from pack200 import AttributeRule, Entry, Limits, PackOptions
from pack200.classfile.reader import MAGIC, ClassFile
from pack200.compare.classes import same_meaning
from pack200.compare.jars import compare_jars
from pack200.format.predefined import PREDEFINED
from pack200.interpreter.differential.comparison import Effort, execute_differentially
from pack200.interpreter.program import Budget, run_main
from pack200.jar import manifest
from pack200.jar.model import Jar
from pack200.jar.writer import Style, write_jar
from pack200.javalib import LIBRARY
from pack200.packer.known_attributes import LAYOUTS
from pack200.tasks.loading import read_jar
from pack200.verifier.entries import verify_inputs
from pack200.verifier.results import Input

LIMITS = Limits()
_SMALL = 4000  # bytes in a seed


def mutant(name, label):
    """One of a target's seeds and a damaged copy of it, always the same for the same label."""
    random = Random(f"{name} {label}")
    seed = random.choice(TARGETS[name].seeds())
    if seed.startswith(MAGIC) and random.randrange(3) == 0:
        _, (start, end, new) = mutate(seed, random)  # it knows a class's structure, and is slower
        return seed, seed[:start] + new + seed[end:]
    return seed, TARGETS[name].damage(seed, random)


def class_mutants(label, count):
    return [mutant("classes", f"{label} {number}")[1] for number in range(count)]


def verdict(name, seed, data):
    """One line that a compiled and an interpreted run must agree on."""
    try:
        return f"accepted {zlib.crc32(ascii(TARGETS[name].run(seed, data)).encode()):08x}"
    except pack200.Pack200Error as error:
        assert str(error).isprintable() and "in memory" not in str(error), ascii(error)
        return f"refused {error!a}"


def carry(classes, **options):
    """Pack class files. Each must come back with its meaning or, sent as a file, its bytes."""
    entries = [Entry(f"{place}.class", data) for place, data in enumerate(classes)]
    packed = pack200.pack(
        entries, None, PackOptions(1, exact=False, **options), wrapper="none", limits=LIMITS
    )
    passed = {each.name for each in packed.passed}
    try:
        rebuilt = pack200.entries(packed.data)
        for old, new in zip(entries, rebuilt, strict=True):
            same = old.data == new.data
            assert same or (old.name not in passed and same_meaning(old.data, new.data, LIMITS)), (
                f"{old.name} came back changed"
            )
    except pack200.Pack200Error as error:
        raise AssertionError(f"the packer made what cannot be read: {error}") from error
    return packed


def _described(entries):
    return [(e.name, zlib.crc32(e.data), e.mtime, e.deflate, e.mode) for e in entries]


def _unpack(_, data):
    return _described(pack200.entries(data))


def _inspect(_, data):
    return pack200.inspect(data, band="cp_Method_desc").fault


def _read_layout(_, data):
    """The input is a layout, a zero, and the rest of a segment from the attribute's bands on."""
    layout, _, bands = data.partition(b"\0")
    segment = Segment().define("class", 25, "X", layout.decode("latin-1")).add_class(flags=1 << 25)
    segment.member("Method", "B", "m", "()V")
    return _described(pack200.entries(segment.build(sized=False) + bands, offset=0))


def _write_layout(_, data):
    """The input is a layout, a zero, and an attribute's body."""
    layout, _, body = data.partition(b"\0")
    builder = ClassBuilder()
    code = builder.code(b"\x11\0\0\xb1", attributes=[builder.attribute("X", body)])
    builder.method("m", "()V", code)
    rule = AttributeRule("code", "X", layout.decode("latin-1"))
    options = PackOptions(effort=1, exact=False, attributes=(rule,))
    packed = pack200.pack([Entry("T.class", builder.build())], None, options, wrapper="none")
    try:
        return _unpack(None, packed.data), packed.passed
    except pack200.Pack200Error as error:
        raise AssertionError(f"the packer made what cannot be read: {error}") from error


def _pack_class(_, data):
    packed = carry([data])
    return packed.data, packed.passed


def _copy_jar(_, data):
    jar, out = read_jar(data, LIMITS), io.BytesIO()
    entries = list(jar.entries)
    write_jar(Jar(entries, jar.prefix, jar.comment), out, Style.FAST, False)
    return _described(entries), jar.prefix, jar.comment, sorted(manifest.signed_names(entries))


def _restore(seed, data):
    """With no mark on its annex it is an ordinary archive, and with no magic perhaps a zip."""
    result = pack200.unpack(data)
    if result.exact and result.was_packed:
        assert result.data == _originals()[seed], "it gave another file"
    return result.exact, zlib.crc32(result.data)


def _pack_exactly(_, data, deep=False):
    """Whatever is not refused comes back, and a deep archive can be listed or says why not."""
    options = PackOptions(1, 300 if zlib.crc32(data) % 4 == 0 else None, deep=deep)
    archive = pack200.pack(data, None, options, wrapper="none").data
    try:
        assert pack200.unpack(archive).data == data, "it came back changed"
    except pack200.Pack200Error as error:
        raise AssertionError(f"the packer made what cannot be read: {error}") from error
    return archive, deep and _unpack(None, archive)


def _pack_class_exactly(seed, data):
    """The sound class before it sets the style."""
    items = [Item(b"A.class", seed, level=0), Item(b"B.class", data, level=0)]
    return _pack_exactly(None, odd_zips.build(items))


def _damage_recipe(seed, random):
    """Mostly within one section of the annex, which keeps its size."""
    if random.randrange(5) == 0:
        return damaged(seed, random)
    start, size = random.choice(_recipe_sections(seed))
    section = damaged(seed[start : start + size], random).ljust(size, b"\0")[:size]
    return seed[:start] + section + seed[start + size :]


@cache
def _recipe_sections(archive):
    bands = [band for segment in pack200.inspect(archive).segments for band in segment.bands]
    sections = [band for band in bands if band.name.startswith(("recipe_", "extras_"))]
    return [(band.offset, band.size) for band in sections if band.name != "recipe_digest"]


def _damage_tar(seed, random):
    """Mostly the fields of one header, whose checksum is then made right."""
    if random.randrange(3) == 0:
        return damaged(seed, random)
    at = random.choice(
        [at for at in range(0, len(seed), 512) if seed.startswith(b"ustar", at + 257)]
    )
    start, stop = random.choice([(0, 12), (100, 157), (124, 157), (0, 512)])
    header = bytearray(seed[at : at + 512])
    header[start:stop] = damaged(header[start:stop], random).ljust(512, b"\0")[: stop - start]
    header[148:156] = b"%06o\0 " % (sum(header) - sum(header[148:156]) + 8 * ord(" "))
    return seed[:at] + header + seed[at + 512 :]


def _verify(_, data):
    verdict = verify_inputs([Input("", [Entry("T.class", data)])], [], pack200.Limits())
    failures = list(map(str, verdict.failures))
    assert all(map(str.isprintable, failures)), failures
    return failures


def _compare(seed, data):
    old, new = (Jar([Entry("T.class", each)]) for each in (seed, data))
    found = compare_jars(old, new, (), LIMITS).differences
    lines = [line for each in found for line in (each.heading, *each.lines)]
    assert all(map(str.isprintable, lines)), lines
    return lines


def _execute_both(seed, data):
    old, new = ([Entry("T.class", each)] for each in (seed, data))
    return execute_differentially(old, new, effort=Effort(steps=100, runs=3, attempts=1))


def _interpret(seed, data):
    """The damaged class takes the place of the sound one in its program."""
    classes, name = _programs()[seed], ClassFile(seed).name().decode()
    output = []
    budget = Budget(steps=20_000, heap=1 << 22)
    main = name.partition("$")[0]
    status = run_main(
        classes | {name: data}, main, [], LIBRARY, lambda *written: output.append(written), budget
    )
    return status, output


@cache
def _programs():
    """For each small class, all the classes that its compiler built."""
    builds = [programs.classes(javac) for javac in programs.JARS]
    return {
        data: classes
        for classes in builds
        for name, data in classes.items()
        if len(data) < _SMALL and name.partition("$")[0] in programs.EXPECTED
    }


def _small(inputs, size=_SMALL):
    return sorted({data for data in inputs if len(data) < size})


@cache
def _class_seeds():
    found = [data for name in fixtures.JARS for data in fixtures.classes(name).values()]
    return _small((data for data in found if data.startswith(MAGIC)), 2 * _SMALL)


def _segment_seeds():
    archives = [path.read_bytes() for path in fixtures.ARCHIVES.values()]
    bare = [gzip.decompress(data) if data.startswith(b"\x1f") else data for data in archives]
    stressed = gzip.decompress(fixtures.ARCHIVES["mixed-stress1.pack.gz"].read_bytes())
    extras = pack200.pack(b"#!/bin/sh\n" + fixtures.JARS["jcov"].read_bytes(), wrapper="none").data
    return [*_small([*bare, *map(hand_built.build, hand_built.CASES)]), stressed, extras]


def _wrapper_seeds():
    bare = hand_built.build("a_last_segment_of_no_size")
    stored = gzip.compress(bare, 0, mtime=0)
    halves = gzip.compress(bare[:9], mtime=0) + gzip.compress(bare[9:], mtime=0)
    lines = b"0" * 40 + b" A.class\n"
    forge = hand_built.build("escapes") + lines + len(lines).to_bytes(4, "little") + b"SIGN"
    squeezed = [lzma.compress(bare, form, preset=0) for form in (lzma.FORMAT_XZ, lzma.FORMAT_ALONE)]
    return [stored, stored[2:], halves, gzip.compress(stored, 0, mtime=0), forge, *squeezed]


def _layout_seeds():
    predefined = [layout for context in PREDEFINED for _, layout, _ in context.values()]
    odd = ["[NB[(1)]PHPOHOH][TB(1-2)[(0)(-1)](3)[RMNB]()[FI]]", "NV[RUBV]", "PIOI", "RQHRNNIKQH"]
    tails = [b"", b"\1" * 2, b"\0\1" * 2, b"\0\1" * 6, b"\1" * 40, b"\0\1" + bytes(4), bytes(8)]
    layouts = sorted({*predefined, *LAYOUTS.values(), *odd})
    return [layout.encode() + b"\0" + tail for layout in layouts for tail in tails]


def _jar_seeds():
    jars = _small(path.read_bytes() for path in fixtures.JARS.values())
    return [*jars, b"#!/bin/sh\n" + jars[0], fixtures.JARS["signed"].read_bytes()]


@cache
def _zip_seeds():
    """Their entries are few, small and mostly stored, so that damage reaches every header."""
    main = min(fixtures.classes("java8").values(), key=len)
    odd = odd_zips.cases(main, filler_lines=1)
    inner = odd_zips.build([Item(b"A.class", main), Item(b"a", b"text " * 20, level=0)])
    manifest = b"Name: a\r\nMD5-Digest: xMpCOKC5I4INzFCab3WEmw==\r\n\r\n"
    signed = {b"META-INF/MANIFEST.MF": manifest, b"META-INF/A.SF": manifest, b"a": b"1"}
    fat = {b"a.jar": inner, b"b.jar": inner, b"c.jar": odd["launcher"], b"A.class": main}
    stored = [[Item(name, data, level=0) for name, data in each.items()] for each in (signed, fat)]
    return [*odd.values(), *map(odd_zips.build, stored * 4)]


def _tar_seeds():
    seeds = []
    for form in tarfile.GNU_FORMAT, tarfile.PAX_FORMAT:
        out = io.BytesIO()
        with tarfile.open(fileobj=out, mode="w", format=form) as tar:
            for name, kind, data in [
                ("d", tarfile.DIRTYPE, b""),
                ("d/" + "\xe9" * 60, tarfile.REGTYPE, _zip_seeds()[0]),
                ("d/a", tarfile.REGTYPE, b"text " * 20),
                ("d/b", tarfile.REGTYPE, b"text " * 20),
                ("d/hard", tarfile.LNKTYPE, b""),
                ("d/soft", tarfile.SYMTYPE, b""),
            ]:
                info = tarfile.TarInfo(name)
                info.type, info.size, info.linkname = kind, len(data), "d/a"
                tar.addfile(info, io.BytesIO(data))
            seeds.append(out.getvalue())
    return [*seeds, seeds[0] + bytes(1024)]


@cache
def _originals():
    """By archive, standard or deep."""
    jars = [fixtures.JARS[name].read_bytes() for name in ("java1", "java8", "java25", "kotlin")]
    inputs = [(data, {}) for data in [*jars, *_zip_seeds()[::4]]]
    inputs += [(data, {"deep": True}) for data in [*_zip_seeds()[-2:], *_tar_seeds()[:2]]]
    return {
        pack200.pack(data, None, PackOptions(1, limit, **kind), wrapper="none").data: data
        for data, kind in inputs
        for limit in (None, 2000)
    }


def _recipe_seeds(deep):
    versions = {archive: pack200.inspect(archive).segments[0].version for archive in _originals()}
    return [archive for archive, version in versions.items() if (version == "1200.1") == deep]


class Target(NamedTuple):
    run: object
    seeds: object
    share: int
    """Of every hundred inputs. The slow targets get few."""
    damage: object = damaged


TARGETS = {
    "wrappers": Target(_unpack, cache(_wrapper_seeds), 8),
    "segments": Target(_unpack, cache(_segment_seeds), 24),
    "inspect": Target(_inspect, cache(_segment_seeds), 1),
    "layouts-read": Target(_read_layout, cache(_layout_seeds), 4),
    "layouts-written": Target(_write_layout, cache(_layout_seeds), 4),
    "classes": Target(_pack_class, _class_seeds, 10),
    "jars": Target(_copy_jar, cache(_jar_seeds), 8),
    "recipes": Target(_restore, cache(partial(_recipe_seeds, False)), 12, _damage_recipe),
    "deep-archives": Target(_restore, cache(partial(_recipe_seeds, True)), 5, _damage_recipe),
    "exact-classes": Target(_pack_class_exactly, _class_seeds, 3),
    "exact-zips": Target(_pack_exactly, _zip_seeds, 4),
    "deep-zips": Target(partial(_pack_exactly, deep=True), _zip_seeds, 2),
    "tars": Target(partial(_pack_exactly, deep=True), cache(_tar_seeds), 2, _damage_tar),
    "verifier": Target(_verify, _class_seeds, 7),
    "compare": Target(_compare, _class_seeds, 4),
    "differential": Target(_execute_both, _class_seeds, 1),
    "interpreter": Target(_interpret, cache(lambda: list(_programs())), 1),
}
