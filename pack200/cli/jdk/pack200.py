"""`pack200 [OPTIONS] out.pack.gz in.jar` and `pack200 --repack`, as the JDK takes them."""

from typing import Final, get_args

from pack200.cli import summary
from pack200.cli.files import explain, target_of
from pack200.cli.jdk.common import answer_questions, open_log
from pack200.cli.jdk.flags import COMMON_FLAGS, CommandLine, Flag
from pack200.cli.jdk.properties import PASS_FILE, PRIVATE, pack_options, parse_properties
from pack200.cli.process import FAILURE, SUCCESS, exit_status
from pack200.cli.report import Report
from pack200.cli.values import parse_attribute, parse_limits
from pack200.errors import OptionError, Pack200Error
from pack200.jar.directory import find_end
from pack200.jar.zip_format import UNPACKER_COMMENT
from pack200.limits import Limits
from pack200.packer.options import Context, PackOptions
from pack200.system.files import read_source
from pack200.tasks.pack import pack
from pack200.tasks.repack import repack

USAGE: Final = """\
Usage: pack200 [OPTIONS] x.pack[.gz] y.jar
       pack200 --repack [OPTIONS] [out.jar] y.jar"""
FLAGS: Final = (
    Flag("repack", "r", "", "normalise a jar for signing"),
    Flag("no-gzip", "g", "", "write a bare archive"),
    Flag("gzip", "", "", "write a gzipped archive (default)"),
    Flag("strip-debug", "G", "", "drop debugging attributes"),
    Flag("no-strip-debug", "", "", "keep them (default)"),
    Flag("no-keep-file-order", "O", "", "sort the entries, and drop directories"),
    Flag("keep-file-order", "", "", "keep their order (default)"),
    Flag("segment-limit", "S", "N", "start a new segment after N bytes; -1 is never"),
    Flag("effort", "E", "N", "1 is fastest, 9 smallest; 0 only wraps the jar"),
    Flag("deflate-hint", "H", "HINT", "true, false or keep"),
    Flag("modification-time", "m", "TIME", "latest, now, milliseconds or keep"),
    Flag("pass-file", "P", "NAME", "send this entry or directory unchanged"),
    Flag("unknown-attribute", "U", "ACTION", "pass, strip or error"),
    Flag("class-attribute", "C", "N=L", "a class attribute's layout, or an action"),
    Flag("field-attribute", "F", "N=L", "a field attribute's"),
    Flag("method-attribute", "M", "N=L", "a method attribute's"),
    Flag("code-attribute", "D", "N=L", "a code attribute's"),
    Flag("config-file", "f", "FILE", "read properties from FILE; later settings win"),
    *COMMON_FLAGS,
)
EPILOG: Final = """\
This is the JDK's form, with the output first. `pack200 --help` lists the subcommands.

Examples:
  pack200 -E9 -G app.jar.pack.gz app.jar
  pack200 --no-gzip --config-file=pack.properties app.pack app.jar
  pack200 --repack app.jar"""

# The property that each option sets, and to what if the option takes no value.
PROPERTIES: Final = {
    "strip-debug": (PRIVATE + "strip.debug", "true"),
    "no-strip-debug": (PRIVATE + "strip.debug", "false"),
    "keep-file-order": ("pack.keep.file.order", "true"),
    "no-keep-file-order": ("pack.keep.file.order", "false"),
    "segment-limit": ("pack.segment.limit", ""),
    "effort": ("pack.effort", ""),
    "deflate-hint": ("pack.deflate.hint", ""),
    "modification-time": ("pack.modification.time", ""),
    "unknown-attribute": ("pack.unknown.attribute", ""),
}
BARE_SUFFIXES: Final = (".pack", ".pac")


def run(arguments: list[str]) -> int:
    """Carry out a command line in the JDK's form, and give its exit status."""
    return exit_status(lambda: _run(arguments))


def _run(arguments: list[str]) -> int:
    line = CommandLine(arguments, FLAGS)
    if answer_questions(line, "pack200", USAGE, EPILOG):
        return SUCCESS
    target, source = _file_names(line)
    limits = parse_limits(line.values("limit"))
    with open_log(line, target, default="", mode="w") as report:
        try:
            choices, ignored = pack_options(_properties(line))
            for name in ignored:
                report.warn(f"the property {name} has no effect here")
            if line.values("repack"):
                _repack(source, target, choices, limits, report)
            else:
                _pack(source, target, choices, limits, report)
        except Pack200Error as error:  # the JDK counts a bad value as a failure, not as usage
            report.error(explain(source, error))
            return FAILURE
    return SUCCESS


def _file_names(line: CommandLine) -> tuple[str, str]:
    """The output and the input. Their suffixes are checked, which catches the two swapped."""
    repacking = bool(line.values("repack"))
    if len(line.names) != 2 and not (repacking and len(line.names) == 1):
        raise OptionError("give a subcommand, or an output and then a jar; see pack200 --help")
    target, source = line.names[0], line.names[-1]
    if not source.lower().endswith((".jar", ".zip")):
        raise OptionError(f"the jar comes last, and its name must end in .jar or .zip: {source}")
    gzip = [name for name, _ in line.options if name in ("gzip", "no-gzip")][-1:] != ["no-gzip"]
    if repacking:
        if target.lower().endswith((*BARE_SUFFIXES, ".gz")):
            raise OptionError(f"--repack writes a jar, not an archive: {target}")
    elif target != "-" and gzip and not target.endswith(".gz"):
        raise OptionError(f"the output must end in .gz, or in .pack with --no-gzip: {target}")
    elif target != "-" and not gzip and not target.lower().endswith(BARE_SUFFIXES):
        raise OptionError(f"with --no-gzip the output must end in .pack: {target}")
    return target, source


def _properties(line: CommandLine) -> dict[str, str]:
    properties = {}
    for position, (name, value) in enumerate(line.options):
        context = name.removesuffix("-attribute")
        if name in PROPERTIES:
            key, implied = PROPERTIES[name]
            properties[key] = implied or value
        elif name == "pass-file":
            properties[f"{PASS_FILE}cli.{position}"] = value
        elif name == "config-file":
            properties.update(parse_properties(read_source(value)))
        elif context in get_args(Context):
            attribute, layout = parse_attribute(value)
            properties[f"pack.{context}.attribute.{attribute}"] = layout
    return properties


def _pack(source: str, target: str, choices: PackOptions, limits: Limits, report: Report) -> None:
    # The JDK never gzips its standard output. Any other name now agrees with the options.
    result = pack(
        source, target_of(target), choices, wrapper="none" if target == "-" else None, limits=limits
    )
    summary.report_passed(report, result.passed)
    report.detail(summary.packed_line(source, target, result))


def _repack(source: str, target: str, choices: PackOptions, limits: Limits, report: Report) -> None:
    data = read_source(source, limits)
    end = find_end(data)
    if source == target and end >= 0 and UNPACKER_COMMENT in data[end:]:
        report.say(f"Skipping because already repacked: {source}")
        return
    result = repack(data, target_of(target), choices, like_jdk=True, limits=limits)
    summary.report_passed(report, result.passed)
    report.detail(summary.repacked_line(source, target, result))
