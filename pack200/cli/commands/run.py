"""`pack200 run`."""

import io
import re
import sys
from typing import TextIO, cast

import click

import pack200
from pack200.cli.arguments import parse_size, source_of
from pack200.cli.commands.options import examples, limits_option
from pack200.cli.output import working_on
from pack200.errors import printable
from pack200.interpreter.budget import DEFAULT_BUDGET, Budget
from pack200.limits import Limits


@click.command(
    context_settings={"allow_interspersed_args": False},  # what follows FILE is the program's
    epilog=examples(
        "pack200 run app.jar first second",
        "pack200 run --main com.example.Tool app.pack.gz",
        "pack200 run --trace Sum.class",
    ),
)
@click.argument("source", metavar="FILE")
@click.argument("arguments", metavar="[ARGS]...", nargs=-1, type=click.UNPROCESSED)
@click.option("--main", metavar="CLASS", help="The class to run.  [default: the Main-Class]")
@click.option(
    "--trace", is_flag=True, help="Show each instruction and its operand stack on standard error."
)
@click.option(
    "--steps",
    metavar="N",
    default=f"{DEFAULT_BUDGET.steps >> 30}G",
    show_default=True,
    help="Stop the program after about N instructions.",
)
@click.option(
    "--heap",
    metavar="BYTES",
    default=f"{DEFAULT_BUDGET.heap >> 20}M",
    show_default=True,
    help="The memory that the program's objects may take.",
)
@limits_option
def command(
    source: str,
    arguments: tuple[str, ...],
    main: str | None,
    trace: bool,
    steps: str,
    heap: str,
    limits: Limits,
) -> int:
    """Run a Java program, without Java.

    FILE is a class file, a folder, a jar or an archive, and options come before it. The output and
    the exit status are the program's. It cannot reach files, the network or other processes.
    """
    click.get_current_context().obj.verbosity = 0 if sys.stderr.isatty() else -1  # the program's
    budget = Budget(parse_size(steps), parse_size(heap))
    stdout = cast(TextIO, _Output(sys.stdout, sys.stderr))
    stderr = cast(TextIO, _Output(sys.stderr, sys.stdout))
    with working_on(source):
        result = pack200.run(
            source_of(source),
            arguments,
            main=main,
            stdout=stdout,
            stderr=stderr,
            trace=stderr if trace else None,
            budget=budget,
            limits=limits,
        )
    sys.stderr.flush()
    return result.status & 0xFF


class _Output(io.TextIOBase):
    """Keeps the two streams in order, and keeps a stranger's program from driving the terminal."""

    def __init__(self, stream: TextIO, other: TextIO) -> None:
        self._stream = stream
        self._other = other
        self._is_terminal = stream.isatty()

    def write(self, text: str) -> int:
        self._other.flush()
        if self._is_terminal:
            text = re.sub(r"(?![\t\n\r])[\0-\x1f\x7f-\x9f]", lambda got: printable(got[0]), text)
        return self._stream.write(text)
