"""Small inputs that stand for a great deal of work, each with the default limit that stops it."""

import gzip
import io
import lzma
import struct
import sys
import zipfile
import zlib
from concurrent.futures import ProcessPoolExecutor

from kit.assembler import ClassBuilder, assemble, table, u2
from kit.segments import BYTE1, UNSIGNED5, Segment
from pack200 import Limits

DEFAULT = Limits()
CASES = {}
_MIB = 1 << 20


def case(cause, command="unpack"):
    """`cause` is part of the refusal."""

    def add(function):
        CASES[function.__name__] = (function, command, cause)
        return function

    return add


def zeros_in_gzip(head, mebibytes):
    """Members follow one another, which spares us compressing all those zeros."""
    return gzip.compress(head) + gzip.compress(bytes(_MIB)) * mebibytes


def one_file_of(size):
    """The start of an archive, up to the contents of its only file."""
    segment = Segment().add_file("big", size_hi=size >> 32)
    segment.bands["file_size_lo"] = [size]
    segment.counts["archive_size"] = size + 64
    return segment.build()


def nested_layout(depth):
    segment = Segment().define("class", 25, "X", "NV[" * depth + "V" + "]" * depth)
    return segment.add_class(flags=1 << 25).layouts("class", *[[1]] * (depth + 1)).build()


def nested_annotation(depth):
    segment = Segment().add_class().put(method_attr_calls=depth - 1)
    segment.add_member("method", segment.descr("m", "()I"), 1 << 25)
    return segment.layouts("method", (BYTE1, [ord("[")] * depth), [1] * (depth - 1) + [0]).build()


def classes_sharing(segment, count, flags=0x21):
    """`count` classes, which are all the same."""
    segment.add_class(flags=flags)
    for name in ("this", "super", "interface_count", "field_count", "method_count", "flags_lo"):
        segment.bands[f"class_{name}"] *= count
    return segment


def large_constant_in(count):
    segment = Segment()
    segment.layouts("class", [segment.utf8("x" * 65535) + 1] * count)
    return gzip.compress(classes_sharing(segment, count, 1 << 17).build())


def zipped(entries):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as jar:
        for name, data in entries.items():
            jar.writestr(name, data)
    return out.getvalue()


def jar_of_zeros(mebibytes):
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(bytes(_MIB)) + packer.flush(zlib.Z_FULL_FLUSH)
    stream = block * mebibytes + packer.flush()
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as jar:
        jar.writestr("zeros", stream)
        jar.filelist[0].compress_type = zipfile.ZIP_DEFLATED
        jar.filelist[0].file_size = mebibytes * _MIB
    return out.getvalue()


# Each limit, just past its edge


@case("expanded_size")
def a_file_too_large():
    return zeros_in_gzip(one_file_of(DEFAULT.expanded_size + 1), 4097)


@case("expanded_size", "pack")
def a_jar_too_large():
    return jar_of_zeros(4097)


@case("entries")
def too_many_entries():
    segment = Segment().add_file("f")
    segment.bands["file_name"] *= DEFAULT.entries + 1
    segment.bands["file_size_lo"] *= DEFAULT.entries + 1
    return gzip.compress(segment.build())


@case("segments")
def too_many_segments():
    return Segment().build() * (DEFAULT.segments + 1)


@case("constant_text")
def shared_prefixes():
    segment = Segment().add_file("ballast", bytes(_MIB))
    segment.utf8("x" * _MIB)
    for _ in range(DEFAULT.constant_text // _MIB):
        segment.utf8("y", shared=_MIB, again=True)
    return segment.build()


@case("wrapper_depth")
def too_many_wrappers():
    archive = Segment().build()
    for _ in range(DEFAULT.wrapper_depth + 1):
        archive = gzip.compress(archive)
    return archive


@case("unstated_size")
def zeros_after_the_archive():
    return zeros_in_gzip(Segment().build(), DEFAULT.unstated_size // _MIB + 1)


@case("lzma_memory")
def a_large_dictionary():
    packed = lzma.compress(Segment().build(), lzma.FORMAT_ALONE)
    return packed[:1] + struct.pack("<I", DEFAULT.lzma_memory) + packed[5:]


@case("nested_archives", "unpack --nested")
def archives_within_archives():
    archive = Segment().build()
    for _ in range(DEFAULT.nested_archives + 1):
        archive = Segment().add_file("a.jar.pack.gz", gzip.compress(archive)).build()
    return archive


@case("nesting")
def a_deep_layout():
    return nested_layout(DEFAULT.nesting + 1)


@case("nesting")
def a_deep_annotation():
    return nested_annotation(DEFAULT.nesting + 4)


@case("manifest_lines", "verify")
def a_long_manifest():
    lines = "Name: a\n\n" * (DEFAULT.manifest_lines // 2) + "\n"
    return zipped({"META-INF/MANIFEST.MF": lines, "META-INF/A.SF": ""})


@case("verifier_steps", "verify")
def a_frame_copied_at_every_branch():
    builder = ClassBuilder()
    code = assemble("iconst_0 wide istore", u2(65534), assemble("iconst_0 ifeq", u2(3)) * 16_000)
    builder.method("m", "()V", builder.code(code + assemble("return"), locals=65535))
    return builder.build()


# Little input, much work


@case("nesting")
def a_layout_that_calls_itself():
    segment = Segment().define("class", 25, "X", "[(0)]").put(class_attr_calls=0)
    return segment.add_class(flags=1 << 25).build()


@case("cut short")
def calls_that_double():
    segment = Segment().define("class", 25, "X", "[(1)(1)]" * 100 + "[V]")
    return segment.add_class(flags=1 << 25).build()


@case("decoded_size")
def a_long_chain_of_calls_for_each_value():
    segment = Segment().define("class", 25, "X", "[NV[(1)]]" + "[(1)]" * 380 + "[V]")
    segment.add_class(flags=1 << 25).layouts("class", [20 * _MIB], (UNSIGNED5, bytes(20 * _MIB)))
    return gzip.compress(segment.build())


@case("decoded_size")
def zero_width_elements():
    segment = Segment().define("class", 25, "X", "NV[V]").add_class(flags=1 << 25)
    segment.layouts("class", [100 * _MIB], (UNSIGNED5, bytes(100 * _MIB)))
    return gzip.compress(segment.build(), 6)


@case("decoded_size")
def a_large_constant_in_many_classes():
    return large_constant_in(100_000)


@case("decoded_size")
def many_inner_classes_in_many_classes():
    segment = Segment()
    for row in range(20_000):
        segment.add_inner(f"A$m{row}")
    return gzip.compress(classes_sharing(segment, 100_000).build())


@case("constant_text")
def a_long_signature_of_long_names():
    segment = Segment()
    segment.signature("L" * 30_000, *["x" * 30_000] * 30_000)
    return gzip.compress(segment.build())


@case("decoded_size")
def a_long_name_for_many_files():
    segment = Segment().add_file("x" * 60_000)
    segment.bands["file_name"] *= 900_000
    segment.bands["file_size_lo"] *= 900_000
    return gzip.compress(segment.build())


@case("decoded_size")
def many_big_strings():
    count = 8_000_000
    segment = Segment()
    segment.counts["Utf8"] = count + 1
    bands = bytes(count - 1) + bytes(count) + b"\2" + bytes(count - 1) + b"\2" * count
    return gzip.compress(segment.build(sized=False) + bands)


@case("decoded_size")
def many_definitions():
    segment = Segment().add_class()
    for name in ("headers", "name", "layout"):
        segment.bands[f"attr_definition_{name}"] = bytes(10_000_000)
    return gzip.compress(segment.build())


@case("decoded_size")
def many_segments_with_long_layouts():
    segment = Segment().add_class(flags=3 << 21 | 3 << 27).put(class_attr_calls=[0] * 4)
    return gzip.compress(segment.layouts("class", *[[0]] * 4).build() * DEFAULT.segments)


@case("decoded_size", "unpack --nested")
def many_members_that_each_grow_greatly():
    member = large_constant_in(3500)
    return zipped({f"{number}.jar.pack.gz": member for number in range(200)})


@case("decoded_size", "pack")
def many_classes_that_lack_the_inner_classes_of_another():
    large = ClassBuilder("A")
    rows = [u2(large.cls(f"A$m{row}"), large.this, 0, 1) for row in range(30_000)]
    large.attributes.append(large.attribute("InnerClasses", table(rows)))
    small = ClassBuilder("A")
    small.attributes.append(small.attribute("InnerClasses", table([u2(small.this, 0, 0, 1)])))
    copies = {f"{number}.class": small.build() for number in range(5000)}
    return zipped({"A.class": large.build()} | copies)


@case("memory")
def a_file_that_does_not_fit_in_memory():
    return zeros_in_gzip(one_file_of(2 << 30), 2049)


@case("memory", "pack")
def a_jar_that_does_not_fit_in_memory():
    return jar_of_zeros(2000)


def write(name, path):
    path.write_bytes(CASES[name][0]())


def attempt(name, folder):
    """Whether the case ended as it should, and a line that says how it did."""
    from kit.caps import measure  # the inputs are of use where there are no caps

    _, command, cause = CASES[name]
    source, target = folder / "input", folder / "output"
    with ProcessPoolExecutor(1) as apart:  # so that its memory does not count as the command's
        apart.submit(write, name, source).result()
    outputs = [target] if command.startswith(("pack", "unpack")) else []
    words = [sys.executable, "-P", "-m", "pack200", *command.split(), source, *outputs]
    done = measure(words, capped=True)
    refused = done.status == 1 and cause in done.output and not target.exists()
    figures = f"{source.stat().st_size:>11,} B {done.seconds:5.1f} s {done.memory >> 20:5} MiB"
    return refused, f"{name:52}{figures}  {done.output.strip()[-100:]}"
