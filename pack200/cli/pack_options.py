"""The options of the commands that pack."""

import functools
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, Final, get_args

import click

from pack200.cli.options import deflate_hint_option
from pack200.cli.values import parse_attribute, parse_size
from pack200.errors import OptionError
from pack200.packer.options import ACTIONS, VERSIONS, AttributeRule, Context, PackOptions

_DEFAULT: Final = PackOptions()
_CONTEXT_LETTERS: Final = dict(zip(get_args(Context), "CFMD", strict=True))


def _modification_time(text: str) -> str | int:
    if text in ("keep", "latest"):
        return text
    try:
        if text.lstrip("-").isdigit():
            return int(text)
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise OptionError(f"{text!r} is not keep, latest, a date or a count of seconds") from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


# Each passes the field of `PackOptions` that has its name, but for the layouts.
_OPTIONS: Final = [
    click.option(
        "-E",
        "--effort",
        metavar="N",
        type=click.IntRange(0, 9),
        default=_DEFAULT.effort,
        show_default=True,
        help="1 is fastest and 9 smallest; 0 only wraps the jar.",
    ),
    click.option(
        "-S",
        "--segment-limit",
        metavar="BYTES",
        callback=lambda _context, _option, text: None if text in (None, "-1") else parse_size(text),
        help="Start a new segment after about this much input.",
    ),
    click.option("-G", "--strip-debug", is_flag=True, help="Drop debugging attributes."),
    click.option(
        "--keep-file-order/--no-keep-file-order",
        " /-O",
        "keep_order",
        default=True,
        help="Without the order, entries are sorted and directories dropped.",
    ),
    deflate_hint_option,
    click.option(
        "-m",
        "--modification-time",
        metavar="TIME",
        default="keep",
        show_default=True,
        callback=lambda _context, _option, text: _modification_time(text),
        help="One time for all entries: latest, an ISO 8601 date, or seconds since 1970.",
    ),
    click.option(
        "-P",
        "--pass-file",
        "pass_files",
        metavar="NAME",
        multiple=True,
        help="Send this entry, or all under this directory, unchanged.",
    ),
    click.option(
        "-U",
        "--unknown-attribute",
        type=click.Choice(ACTIONS),
        default=_DEFAULT.unknown_attribute,
        show_default=True,
        help="Send its class as a file, drop the attribute, or fail.",
    ),
    click.option(
        "--malformed-class",
        type=click.Choice(["pass", "error"]),
        default=_DEFAULT.malformed_class,
        show_default=True,
        help="Send a .class entry that is no class as a file, or fail.",
    ),
    *[
        click.option(
            f"-{letter}",
            f"--{context}-attribute",
            metavar="NAME=LAYOUT",
            multiple=True,
            help=f"A {context} attribute's layout, or pass, strip or error.",
        )
        for context, letter in _CONTEXT_LETTERS.items()
    ],
    click.option(
        "--max-version",
        type=click.Choice(VERSIONS),
        default=_DEFAULT.max_version,
        help="The highest archive version; a class that needs more travels as a file.",
    ),
]


def pack_options(command: Callable[..., int | None]) -> Callable[..., int | None]:
    """Adds the packer's options, and passes `choices: PackOptions`."""

    @functools.wraps(command)
    def with_choices(**arguments: Any) -> int | None:
        arguments["attributes"] = tuple(
            AttributeRule(context, *parse_attribute(text))
            for context in _CONTEXT_LETTERS
            for text in arguments.pop(f"{context}_attribute")
        )
        choices = PackOptions._make(arguments.pop(field) for field in PackOptions._fields)
        return command(choices=choices, **arguments)

    return functools.reduce(lambda inner, option: option(inner), reversed(_OPTIONS), with_choices)
