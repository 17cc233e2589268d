"""Small inputs that stand for a great deal of work, each with the limit that stops it."""

import gzip
import io
import lzma
import struct
import sys
import tarfile
import zipfile
import zlib
from concurrent.futures import ProcessPoolExecutor

from kit.assembler import ClassBuilder, assemble, table, u2
from kit.odd_zips import Item, build
from kit.segments import BYTE1, UNSIGNED5, Segment
from pack200 import Limits
from pack200.exact.deep import steps
from pack200.format import annex

DEFAULT = Limits()
CASES = {}
_MIB = 1 << 20
# No machine writes 4 GiB in seconds. What may go on to that limit is tried with a lower one.
_LOWER = f"--limit expanded_size={128 * _MIB}"
_DEEP = (1200, 1)


def case(cause, command="unpack"):
    """`cause` is part of the refusal, or None if the command is to succeed."""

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


def notes(*parts):
    """Numbers, and counted bytes."""
    out = annex.NoteWriter()
    for part in parts:
        (out.counted if isinstance(part, bytes) else out.number)(part)
    return out.drain()


def with_recipe(segment, steps, forms=b"", streams=b"", copies=0):
    """The segment's last file is followed by `copies` empty ones."""
    segment.bands["file_name"] += segment.bands["file_name"][-1:] * copies
    segment.bands["file_size_lo"] += [0] * copies
    sections = {annex.STEPS: [steps], annex.FORMS: [forms], annex.STREAMS: [streams]}
    segment.annex = b"".join(annex.encode(sections))
    return gzip.compress(segment.build(), 6)


def stored_form(kind=0, comment=b"", tail=b""):
    return notes(kind, bytes(46) + comment, bytes(30), tail)


def tar_of_empty_files(count):
    return b"".join(tarfile.TarInfo(f"{n % 1000}").tobuf() for n in range(1000)) * (count // 1000)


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
    segment.layouts("class", [200 * _MIB], (UNSIGNED5, bytes(200 * _MIB)))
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


# Recipes that ask for much


@case("expanded_size", f"unpack {_LOWER}")
def a_long_directory_record_for_many_files():
    forms = notes(0, b"", stored_form(comment=bytes(60_000)))
    return with_recipe(Segment().add_file("f"), b"\1" + bytes(900_000), forms, copies=900_000)


@case("expanded_size", f"unpack {_LOWER}")
def a_long_tail_for_many_files():
    forms = notes(0, b"", stored_form(tail=bytes(_MIB)))
    return with_recipe(Segment().add_file("f"), b"\1" + bytes(900_000), forms, copies=900_000)


@case("expanded_size", f"unpack {_LOWER}")
def blocks_that_wait_for_one_that_never_comes():
    forms = notes(0, b"", stored_form(16, tail=bytes(_MIB)))
    return with_recipe(Segment().add_file("f"), b"\1\2" + b"\0\2" * 900_000, forms, copies=900_000)


@case("ends before its recipe does")
def unread_notes_carried_through_many_segments():
    first = with_recipe(Segment(), b"", streams=bytes(40 * _MIB))
    return first + with_recipe(Segment(), b"", streams=b"\0") * 20_000


@case("expanded_size", f"unpack {_LOWER}")
def a_kept_file_repeated_very_often():
    first = notes(steps.TAR, steps.ITSELF | steps.KEPT, 0, steps.REPEATED, 0, 0)
    segment = Segment(_DEEP).add_file("f", bytes(_MIB))
    return with_recipe(segment, first + notes(steps.REPEATED, 1, 0) * 900_000, copies=900_001)


@case("expanded_size", f"unpack {_LOWER}")
def kept_zips_that_each_hold_the_last_many_times():
    """Each level is sixteen times the one before."""
    taken = [steps.TAR, steps.ITSELF | steps.KEPT, 0]
    for level in range(8):
        first = [steps.OPENED | steps.KEPT, 0, steps.REPEATED, 0, 0 if level else 1]
        taken += [*first, *[steps.REPEATED, 1, 0] * 15, steps.END, 0]
    forms = notes(0, b"", stored_form(), b"", *[0, b"", b""] * 7)
    return with_recipe(Segment(_DEEP).add_file("f", bytes(1000)), notes(*taken), forms, copies=136)


@case("nested_archives")
def zips_opened_within_zips():
    taken = notes(steps.ZIP) + notes(0, steps.OPENED) * 100_000
    return with_recipe(Segment(_DEEP).add_file("f"), taken, bytes(200_000), copies=100_000)


@case("manifest_lines")
def digests_for_a_manifest_of_empty_lines():
    segment = Segment(_DEEP).add_file("META-INF/MANIFEST.MF", b"\n" * (20 * _MIB))
    taken = notes(steps.ZIP, 1, steps.ITSELF, 1, steps.END)
    return with_recipe(segment, taken, notes(0, b"", stored_form(), b""))


# Input to pack, exactly or deeply


@case(None, "pack --deep")
def a_bomb_inside_a_jar():
    return zipped({"bomb.zip": jar_of_zeros(4097)})


@case(None, "pack --deep")
def a_bomb_of_sixteen_copies_on_each_level():
    bomb = zipped({"zeros": bytes(16 * _MIB)})
    for _ in range(DEFAULT.nested_archives - 1):
        bomb = zipped({f"{number}.zip": bomb for number in range(16)})
    return bomb


@case(None, f"pack --deep --effort 1 {_LOWER}")
def many_bombs_that_all_differ():
    bomb = zipped({"zeros": bytes(100 * _MIB)})
    return zipped({f"{n}.zip": b"#%d\n" % n + bomb for n in range(200)})


@case(None, "pack --deep")
def a_zip_a_thousand_levels_deep():
    """To a packer, this is as endless as a zip that holds itself."""
    jar = b""
    for _ in range(1000):
        jar = build([Item(b"again.zip", jar, level=0)])
    return jar


@case(None, "pack --deep --effort 1")
def a_signed_jar_of_empty_lines():
    return zipped({"META-INF/MANIFEST.MF": b"MD5-Digest: \n" + b"\n" * (20 * _MIB)})


@case(None, "pack --deep")
def a_tar_of_many_members():
    return tar_of_empty_files(30_000)


@case("entries", "pack --deep --limit entries=50000")
def a_tar_of_too_many_members():
    return tar_of_empty_files(200_000)


@case(None, "pack")
def one_constant_as_many_bootstrap_arguments():
    c = ClassBuilder()
    handle = c.constant(15, b"\6" + u2(c.methodref("A", "m", "()V")))
    c.attributes.append(
        c.attribute("BootstrapMethods", table([u2(handle, 60_000) + u2(handle) * 60_000]))
    )
    call = u2(c.constant(18, u2(0, c.name_and_type("m", "()V"))), 0)
    c.method("m", "()V", c.code(assemble("invokedynamic", call)))
    return zipped({"T.class": c.build()})


@case(None, "pack")
def a_directory_in_backward_order():
    return build([Item(b"%d" % n, b"text") for n in range(60_000)], range(60_000)[::-1])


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
    if cause is None:
        is_right = done.status == 0 and target.exists()
    else:
        is_right = done.status == 1 and cause in done.output and not target.exists()
    figures = f"{source.stat().st_size:>11,} B {done.seconds:5.1f} s {done.memory >> 20:5} MiB"
    return is_right, f"{name:52}{figures}  {done.output.strip()[-100:]}"
