"""`pack200 inspect`."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Final

import click

from pack200.cli.arguments import source_of
from pack200.cli.commands import options
from pack200.cli.output import (
    CYAN,
    Report,
    byte_size,
    colored,
    counted,
    label,
    show,
    show_json,
    working_on,
)
from pack200.errors import ArchiveError, OptionError, printable
from pack200.limits import Limits
from pack200.tasks.inspect import RELATIVE_POOLS, BandReport, Inspection, SegmentReport, inspect

SHOWN_NAMES: Final = 10  # classes carried as files that are named without -v
WIDEST_NAME: Final = 32
WIDEST_CODING: Final = 16
EIGHTHS: Final = " ▏▎▍▌▋▊▉█"


@click.command(
    epilog=options.examples(
        "pack200 inspect app.pack.gz",
        "pack200 inspect --band cp_Method_desc app.pack.gz",
        "pack200 inspect --class com.example.Main app.pack.gz",
        "pack200 inspect Main.class",
        "pack200 inspect setup.exe     # finds the archives in it",
    )
)
@click.argument("source", metavar="FILE")
@click.option("--band", metavar="NAME", help="Print this band's values, with references resolved.")
@click.option(
    "--class", "class_name", metavar="NAME", help="Print this class's members and instructions."
)
@options.json_option
@options.offset_option
@options.limits_option
@options.report_options
def command(
    source: str,
    band: str | None,
    class_name: str | None,
    as_json: bool,
    offset: int | None,
    limits: Limits,
    report: Report,
) -> None:
    """Show how an archive is made, and where its bytes go.

    For a damaged archive it shows all that comes before the fault, and the exit status is 1.
    A class file is listed, and any other file is searched for archives.
    """
    with working_on(source):
        found = inspect(
            source_of(source), band=band, class_name=class_name, offset=offset, limits=limits
        )
        if band is not None:
            _show_band(found, band, as_json)
        elif found.listing is not None and as_json:
            _stream_json({"entry": found.listing.entry, "lines": iter(found.listing)})
        elif found.listing is not None:
            for line in found.listing:
                show(line)
        elif as_json:
            _stream_json({**vars(found), "segments": iter(found.segments)})
        else:
            _show_archive(label(source), found, verbose=report.verbosity > 0)
        if found.fault:
            raise ArchiveError(found.fault)


def _stream_json(document: dict[str, object]) -> None:
    """As `show_json`, but an iterator is a list that is never held, with one item on each line."""
    encode = json.JSONEncoder(default=vars).encode
    for number, (key, value) in enumerate(document.items()):
        print("," if number else "{", f"  {encode(key)}: ", sep="\n", end="")
        if isinstance(value, Iterator):
            print("[", end="")
            for place, item in enumerate(value):
                sys.stdout.write(f"{',' if place else ''}\n    {encode(item)}")
            print("\n  ]", end="")
        else:
            print(encode(value), end="")
    print("\n}")


def _show_band(found: Inspection, name: str, as_json: bool) -> None:
    chosen = [
        (number, band)
        for number, segment in enumerate(found.segments, 1)
        for band in segment.bands
        if band.values is not None
    ]
    if not chosen and not found.fault:
        raise OptionError(
            f"no coded band called {name} has values here; without --band, the chart names them"
        )
    if as_json:
        bands = [{"segment": number, **vars(band)} for number, band in chosen]
        show_json({"bands": bands, "fault": found.fault})
        return
    for number, band in chosen:
        pool = f", in pool {band.pool}" if band.pool else ""
        show(f"{name}, segment {number}: {counted(band.count, 'value')}{pool}, {band.coding}")
        if band.pool in RELATIVE_POOLS:
            show(f"These stay numbers: each counts within {RELATIVE_POOLS[band.pool]}.")
        for position, value in enumerate(band.values or []):
            show(f"{position:>8}  {_value_text(name, value)}")


def _value_text(band: str, value: int | str | None) -> str:
    if isinstance(value, int) and band.endswith(("_flags_lo", "_flags_hi", "_flags")):
        from bitstring import Bits

        return " ".join(byte.bin for byte in Bits(int=value, length=32).cut(8))
    return "null" if value is None else str(value)


def _show_archive(name: str, found: Inspection, verbose: bool) -> None:
    show(f"{name}: {byte_size(found.size)}")
    if found.embedded:
        _show_embedded(found)
        if not found.bare_size:
            return
        show()
    _field("wrappers", ", ".join(found.wrappers) or "none")
    kind = "a plain jar" if found.plain_jar else counted(len(found.segments), "segment")
    entries = "" if found.fault else f", {counted(found.entries, 'entry', 'entries')}"
    _field("content", f"{byte_size(found.bare_size)}, {kind}{entries}")
    if found.recipe_size:
        _field("recipe", _recipe_line(found))
    for number, segment in enumerate(found.segments, 1):
        show()
        show(f"Segment {number}, at offset {segment.offset:,}")
        if number > 1 and _described(segment) == _described(found.segments[number - 2]):
            show("  as the last")
        elif segment.version:
            _show_segment(segment, verbose)
    if bands := _summed([band for segment in found.segments for band in segment.bands]):
        show()
        _show_chart(bands)


def _show_embedded(found: Inspection) -> None:
    _field("inside", counted(len(found.embedded), "archive"))
    show()
    show(f"{'Offset':>12} {'In hex':>12} {'Size':>12}  Wrapper  Version")
    for each in found.embedded:
        size = "damaged" if each.size is None else each.size
        wrapper = each.wrapper or "none"
        show(f"{each.offset:>12} {each.offset:>#12x} {size:>12}  {wrapper:7}  {each.version}")
    show()
    show("Give an offset to unpack, list, extract or inspect, with --offset.")


def _recipe_line(found: Inspection) -> str:
    whole = sum(band.compressed for segment in found.segments for band in segment.bands)
    kind = "deep and exact" if found.deep else "exact" if found.exact else "exact classes only"
    cost = f"{byte_size(found.recipe_compressed)} deflated ({found.recipe_compressed / whole:.1%})"
    return f"{kind}; {byte_size(found.recipe_size)} raw, {cost}"


def _described(segment: SegmentReport) -> tuple[object, ...]:
    named = segment.layouts, segment.classes_as_files
    return segment.version, segment.option_bits, segment.header, segment.pools, named


def _show_segment(segment: SegmentReport, verbose: bool) -> None:
    header = segment.header
    _field("version", f"{segment.version}")
    _field("options", " ".join([f"{segment.option_bits:#06x}", *segment.options]))
    _field("header", " ".join(f"{name}={value}" for name, value in header.items()))
    _field("pools", " ".join(f"{name}={size}" for name, size in segment.pools.items() if size))
    for layout in segment.layouts:
        bit = "" if layout.bit is None else f" bit {layout.bit}"
        _field("layout", f"{layout.context}{bit}: {layout.name}={layout.layout}")
    names = segment.classes_as_files
    if names:
        _field("as files", counted(len(names), "class", "classes"))
    for name in names if verbose else names[:SHOWN_NAMES]:
        _field("", name)
    if len(names) > SHOWN_NAMES and not verbose:
        _field("", f"and {len(names) - SHOWN_NAMES:,} more, which -v names")


def _field(name: str, text: str) -> None:
    width = shutil.get_terminal_size().columns - 12
    lines = textwrap.wrap(
        printable(text), max(width, 40), break_long_words=False, break_on_hyphens=False
    )
    for line in lines:
        show(f"  {name:10}{line}")
        name = ""


def _summed(bands: list[BandReport]) -> list[BandReport]:
    """One row for each name, over all the segments."""
    rows: dict[str, BandReport] = {}
    for band in bands:
        row = rows.setdefault(band.name, replace(band, count=0, size=0, compressed=0))
        row.coding = row.coding if row.coding == band.coding else "various"
        row.count += band.count
        row.size += band.size
        row.compressed += band.compressed
    return list(rows.values())


def _show_chart(bands: list[BandReport]) -> None:
    name_width = min(max(len(band.name) for band in bands), WIDEST_NAME)
    coding_width = min(max(len(band.coding) for band in bands), WIDEST_CODING)
    raw, compressed = sum(band.size for band in bands), sum(band.compressed for band in bands)
    number_width = max(len(f"{raw:,}"), len("Deflated"))

    def row(name: str, coding: str, *numbers: str) -> str:
        if len(coding) > WIDEST_CODING:
            coding = coding[: WIDEST_CODING - 3] + "..."
        columns = "".join(f" {number:>{number_width}}" for number in numbers)
        return f"{printable(name):{name_width}} {coding:{coding_width}}{columns}"

    heading = row("Band", "Coding", "Count", "Raw", "Deflated")
    bar_width = max(shutil.get_terminal_size().columns - len(heading) - 2, 10)
    largest = max(band.compressed for band in bands)
    show(heading)
    for band in bands:
        numbers = [f"{number:,}" for number in (band.count, band.size, band.compressed)]
        bar = _bar(bar_width * band.compressed / largest)
        print(f"{row(band.name, band.coding, *numbers)} {bar}".rstrip())
    show(row("total", "", "", f"{raw:,}", f"{compressed:,}"))


def _bar(cells: float) -> str:
    whole, eighths = divmod(round(cells * 8), 8)
    if sys.stdout.encoding.lower().startswith("utf"):
        bar = (EIGHTHS[-1] * whole + EIGHTHS[eighths]).rstrip()
    else:
        bar = "#" * round(cells)
    return bar and colored(bar, CYAN, sys.stdout)
