"""The JDK tools' option syntax, which is not click's or getopt's.

Options come before the file names. Short ones may be clustered, with a value attached or in
the next word. A long one needs `=` before its value, and cannot be abbreviated.
"""

from collections.abc import Sequence
from typing import Final

from pack200.errors import OptionError


class Flag:
    """One option: its long name, its one-letter names, and what its value is called, if any."""

    def __init__(self, name: str, letters: str, value: str, purpose: str) -> None:
        self.name = name
        self.letters = letters
        self.value = value
        self.purpose = purpose

    def synopsis(self) -> str:
        spellings = [f"-{letter}" for letter in self.letters]
        return ", ".join([*spellings, f"--{self.name}" + (self.value and f"={self.value}")])


COMMON_FLAGS: Final = (
    Flag("verbose", "v", "", "say more"),
    Flag("quiet", "q", "", "cancel any earlier -v"),
    Flag("log-file", "l", "FILE", "send messages to FILE; - is standard output"),
    Flag("limit", "", "NAME=N", "change a limit on input (the JDK lacks this)"),
    Flag("version", "V", "", "show the version"),
    Flag("help", "h?", "", "show this text"),
)
# Options for the JDK's launcher, which mean nothing without a JVM.
IGNORED_PREFIXES: Final = ("-J", "-XDsuppress-tool-removal-message")


class CommandLine:
    """The options in order, as (long name, value), and the file names after them."""

    def __init__(self, arguments: Sequence[str], flags: Sequence[Flag]) -> None:
        self.flags = flags
        self.options: list[tuple[str, str]] = []
        self.names = [word for word in arguments if not word.startswith(IGNORED_PREFIXES)]
        while self.names and self.names[0].startswith("-") and self.names[0] != "-":
            word = self.names.pop(0)
            if word == "--":
                break
            if word.startswith("--"):
                self._read_long(word)
            else:
                self._read_cluster(word)

    def values(self, name: str) -> list[str]:
        """Every value given for an option; an empty string each time if it takes none."""
        return [value for option, value in self.options if option == name]

    def last(self, name: str, default: str) -> str:
        """The value of an option of which the last use counts."""
        return [default, *self.values(name)][-1]

    def verbosity(self) -> int:
        """How many times `-v` comes after the last `-q`."""
        level = 0
        for option, _ in self.options:
            level = 0 if option == "quiet" else level + (option == "verbose")
        return level

    def help_text(self, usage: str, epilog: str) -> str:
        """What `--help` prints."""
        width = max(len(flag.synopsis()) for flag in self.flags)
        rows = [f"  {flag.synopsis():{width}}  {flag.purpose}" for flag in self.flags]
        return "\n".join([usage, "", "Options:", *rows, f"  {'-JX':{width}}  ignored", "", epilog])

    def _read_long(self, word: str) -> None:
        name, equals, value = word[2:].partition("=")
        flag = next((flag for flag in self.flags if flag.name == name), None)
        if flag is None:
            raise OptionError(f"no such option: --{name}")
        if flag.value and not equals:
            raise OptionError(f"--{name} needs a value: --{name}={flag.value}")
        if equals and not flag.value:
            raise OptionError(f"--{name} takes no value")
        self.options.append((name, value))

    def _read_cluster(self, word: str) -> None:
        for position, letter in enumerate(word[1:], 2):
            flag = next((flag for flag in self.flags if letter in flag.letters), None)
            if flag is None:
                raise OptionError(f"no such option: -{letter}")
            if not flag.value:
                self.options.append((flag.name, ""))
                continue
            if position == len(word) and not self.names:
                raise OptionError(f"-{letter} needs a value")
            self.options.append((flag.name, word[position:] or self.names.pop(0)))
            return
