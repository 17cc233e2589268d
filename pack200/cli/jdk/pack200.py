"""`pack200 [OPTIONS] out.pack.gz in.jar` and `pack200 --repack`, as the JDK takes them."""

from typing import Final

from pack200.cli.arguments import parse_attribute, parse_limits, target_of
from pack200.cli.jdk.common import answer_questions, open_log
from pack200.cli.jdk.flags import COMMON_FLAGS, CommandLine, Flag
from pack200.cli.jdk.properties import pack_options, parse_properties
from pack200.cli.output import Report, about, results
from pack200.cli.process import FAILURE, SUCCESS
from pack200.cli.settings import ATTRIBUTE_CONTEXTS, SETTINGS, Setting
from pack200.errors import OptionError, Pack200Error
from pack200.jar.directory import find_end
from pack200.jar.zip_format import UNPACKER_COMMENT
from pack200.limits import Limits
from pack200.packer.options import PackOptions
from pack200.system.input import read_source
from pack200.system.storage import Storage
from pack200.tasks.pack import pack
from pack200.tasks.repack import repack

USAGE: Final = """\
Usage: pack200 [OPTIONS] x.pack[.gz] y.jar
       pack200 --repack [OPTIONS] [out.jar] y.jar"""


def _flags(setting: Setting) -> list[Flag]:
    field, name, letter, value, purpose, *_ = setting
    purpose = purpose[0].lower() + purpose[1:-1]
    if value:
        return [Flag(name, letter, value, purpose)]
    usual, other = (name, f"no-{name}") if getattr(PackOptions(), field) else (f"no-{name}", name)
    return [Flag(other, letter, "", purpose), Flag(usual, "", "", f"undo -{letter} (default)")]


FLAGS: Final = (
    Flag("repack", "r", "", "normalise a jar for signing"),
    Flag("no-gzip", "g", "", "write a bare archive"),
    Flag("gzip", "", "", "write a gzipped archive (default)"),
    *(flag for setting in SETTINGS if setting.letter for flag in _flags(setting)),
    Flag("no-exact", "", "", "keep the jar's meaning, and not its very bytes"),
    Flag("config-file", "f", "FILE", "read properties from FILE; later settings win"),
    *COMMON_FLAGS,
)
EPILOG: Final = """\
This is the JDK's form, with the output first. `pack200 --help` lists the subcommands.
A TIME is keep, latest, now or milliseconds since 1970.

Examples:
  pack200 -E9 -G app.jar.pack.gz app.jar
  pack200 --no-gzip --config-file=pack.properties app.pack app.jar
  pack200 --repack app.jar"""

BARE_SUFFIXES: Final = (".pack", ".pac")


def run_jdk_form(report: Report, arguments: list[str]) -> int:
    """Carry out a command line in the JDK's form, and give its exit status."""
    line = CommandLine(arguments, FLAGS)
    if answer_questions(line, "pack200", USAGE, EPILOG):
        return SUCCESS
    target, source = _file_names(line)
    limits = parse_limits(line.values("limit"))
    with open_log(report, line, target, default="", mode="w") as log:
        try:
            choices, ignored = pack_options(_properties(line))
            for name in ignored:
                log.warn(f"the property {name} has no effect here")
            if line.values("repack"):
                _repack(source, target, choices, limits, log)
            else:
                _pack(
                    source, target, choices._replace(exact=not line.values("no-exact")), limits, log
                )
        except Pack200Error as error:  # the JDK counts a bad value as a failure, not as usage
            log.failure(about(source, error))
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
    settings = {setting.name: setting for setting in SETTINGS}
    properties = {}
    for position, (name, value) in enumerate(line.options):
        setting = settings.get(name.removeprefix("no-"))
        if name == "config-file":
            properties.update(parse_properties(read_source(value)))
        elif setting is None:
            continue
        elif name in ATTRIBUTE_CONTEXTS:
            attribute, layout = parse_attribute(value)
            properties[setting.key + attribute] = layout
        elif setting.repeats:
            properties[f"{setting.key}cli.{position}"] = value
        else:
            properties[setting.key] = value if setting.value else str(name == setting.name)
    return properties


def _pack(source: str, target: str, choices: PackOptions, limits: Limits, report: Report) -> None:
    # The JDK never gzips its standard output. Any other name now agrees with the options.
    result = pack(
        source, target_of(target), choices, wrapper="none" if target == "-" else None, limits=limits
    )
    results.report_passed(report, result.passed)
    results.report_unmatched(report, result.unmatched)
    results.report_costs(report, source, result._replace(unopened_size=0), is_deep=False)
    report.detail(results.packed_line(source, target, result))


def _repack(source: str, target: str, choices: PackOptions, limits: Limits, report: Report) -> None:
    data = read_source(source, limits)
    end = find_end(Storage(data))
    if source == target and end >= 0 and UNPACKER_COMMENT in data[end:]:
        report.say(f"Skipping because already repacked: {source}")
        return
    result = repack(data, target_of(target), choices, like_jdk=True, limits=limits)
    results.report_passed(report, result.passed)
    results.report_unmatched(report, result.unmatched)
    report.detail(results.repacked_line(source, target, result))
