"""What `check/fuzz.py` feeds: each parser, with sound inputs to start from.

A target takes a sound input and a damaged one. It returns what came of the damaged one, or raises
one of the package's errors. Any other exception is a fault.
"""

import gzip
import io
import lzma
import zlib
from functools import cache
from random import Random
from typing import NamedTuple

import pack200
from kit import fixtures, hand_built, programs
from kit.assembler import ClassBuilder
from kit.damage import damaged
from kit.mutations import mutate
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
    return seed, damaged(seed, random)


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


class Target(NamedTuple):
    run: object
    seeds: object
    share: int
    """Of every hundred inputs. The slow targets get few."""


TARGETS = {
    "wrappers": Target(_unpack, cache(_wrapper_seeds), 12),
    "segments": Target(_unpack, cache(_segment_seeds), 35),
    "inspect": Target(_inspect, cache(_segment_seeds), 1),
    "layouts-read": Target(_read_layout, cache(_layout_seeds), 4),
    "layouts-written": Target(_write_layout, cache(_layout_seeds), 4),
    "classes": Target(_pack_class, _class_seeds, 14),
    "jars": Target(_copy_jar, cache(_jar_seeds), 14),
    "verifier": Target(_verify, _class_seeds, 9),
    "compare": Target(_compare, _class_seeds, 5),
    "differential": Target(_execute_both, _class_seeds, 1),
    "interpreter": Target(_interpret, cache(lambda: list(_programs())), 1),
}
