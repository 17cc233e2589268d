"""The packer's settings as options of a subcommand."""

import functools
from collections.abc import Callable
from typing import Any

import click

from pack200.cli.arguments import parse_attribute
from pack200.cli.settings import ATTRIBUTE_CONTEXTS, SETTINGS, Setting
from pack200.packer.options import AttributeRule, PackOptions

Command = Callable[..., int | None]


def pack_options(command: Command) -> Command:
    """Adds an option for each setting, and passes `choices: PackOptions`."""

    @functools.wraps(command)
    def with_choices(**arguments: Any) -> int | None:
        fields: dict[str, Any] = {"attributes": ()}
        for setting in SETTINGS:
            given = arguments.pop(_parameter(setting))
            if context := ATTRIBUTE_CONTEXTS.get(setting.name):
                rules = (AttributeRule(context, *parse_attribute(text)) for text in given)
                fields["attributes"] += tuple(rules)
            elif given is not None:
                fields[setting.field] = given
        return command(choices=PackOptions(**fields), **arguments)

    decorated: Command = with_choices
    for setting in reversed(SETTINGS):
        decorated = _option(setting)(decorated)
    return decorated


def _option(setting: Setting) -> Callable[[Command], Command]:
    default = PackOptions._field_defaults[setting.field]
    names = [f"-{setting.letter}", f"--{setting.name}"]
    if default is True:
        names = [f" /-{setting.letter}", f"--{setting.name}/--no-{setting.name}"]
    details: dict[str, Any] = {"is_flag": True}
    if "|" in setting.value:
        details = {"type": click.Choice(setting.value.split("|")), "callback": _reader(setting)}
    elif setting.value:
        details = {"type": setting.read, "metavar": setting.value, "multiple": setting.repeats}
    if not setting.repeats and default is not None:
        details |= {
            "default": str(default) if setting.value else default,
            "show_default": bool(setting.value),
        }
    names = names if setting.letter else names[1:]
    return click.option(*names, _parameter(setting), help=setting.purpose, **details)


def _reader(setting: Setting) -> Callable[[click.Context, click.Parameter, str | None], Any]:
    return lambda _context, _option, word: word and setting.read(word)


def _parameter(setting: Setting) -> str:
    return setting.name.replace("-", "_")
