"""Why a class travels as a plain file."""

# Runs interpreted.

from typing import Final, NamedTuple

MODULE_INFO: Final = "module-info"
DYNAMIC_CONSTANT: Final = "dynamic constant"
UNKNOWN_ATTRIBUTE: Final = "unknown attribute"
IRREGULAR: Final = "irregular"  # a JVM might load it, but it would not come back the same
MALFORMED: Final = "malformed"
ARCHIVE_VERSION: Final = "archive version"
REQUESTED: Final = "requested"
SIGNED: Final = "signed"
LIKE_JDK: Final = "as in the JDK"


class PassedClass(NamedTuple):
    """A `.class` entry that travels as a file. `reason` is one of the few above."""

    name: str
    reason: str
    detail: str


class Refusal(Exception):
    """The class being packed cannot be carried faithfully. Never leaves the packer."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail
