"""The `pack200` command and its subcommands, each loaded only when it is used."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Final, NoReturn

import click

from pack200.cli.commands.options import examples
from pack200.cli.output import Report, version_line
from pack200.cli.process import CLOSED_PIPE, SUCCESS

# Each has a module here, whose `command` returns an exit status, or None for success.
SUBCOMMANDS: Final = (
    "unpack",
    "pack",
    "repack",
    "list",
    "extract",
    "inspect",
    "verify",
    "run",
    "diff",
    "roundtrip",
)
# These make few garbage cycles, and run with the collector off.
ACYCLIC: Final = ("unpack", "pack", "repack", "list", "extract", "inspect", "verify", "diff")


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUBCOMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUBCOMMANDS:
            return None
        if cmd_name not in ACYCLIC:
            gc.enable()
        command: click.Command = import_module(f"{__package__}.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:  # click would suggest only commands that are loaded
            raise click.NoSuchCommand(args[0], possibilities=SUBCOMMANDS, ctx=ctx) from None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _noticing_closed_pipe(ctx):  # `--help` and `--version` print here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> NoReturn:
        with _noticing_closed_pipe(ctx):
            ctx.exit(super().invoke(ctx) or SUCCESS)


@contextmanager
def _noticing_closed_pipe(context: click.Context) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # click would call it a failure
        context.exit(CLOSED_PIPE)


def show_version(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        click.echo(version_line())
        context.exit()


@click.group(
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples(
        "pack200 unpack app.pack.gz           # writes app.jar",
        "pack200 pack app.jar                 # writes app.pack.gz",
        "pack200 -E9 app.pack.gz app.jar      # the JDK's form; `pack200 '-?'` lists its options",
    ),
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=show_version,
    help="Show the version, and whether it runs compiled or interpreted.",
)
def group() -> None:
    """Pack jars into Pack200 (JSR 200) archives and unpack them, without Java."""


def run_subcommand(report: Report, arguments: list[str]) -> int:
    """Carry out a command line in our own form, and give its exit status."""
    try:
        group.main(arguments, prog_name="pack200", obj=report)
    except SystemExit as end:
        return int(end.code or SUCCESS)
