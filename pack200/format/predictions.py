"""Names that need not be sent, because they follow from a class's own name."""

from mypy_extensions import i64


def source_file(class_name: bytes) -> bytes:
    """The SourceFile that a null stands for (output.md, section 2)."""
    start = end = _simple_name_start(class_name)
    while end < len(class_name) and not _is_separator(class_name[end]):
        end += 1
    return class_name[start:end] + b".java"


def is_nested(class_name: bytes) -> bool:
    """Whether `outer_and_name` has anything to go by."""
    return _last_separator(class_name, len(class_name)) >= 0


def outer_and_name(class_name: bytes) -> tuple[bytes | None, bytes | None]:
    """The outer class and the name in the InnerClasses row of a class (segment.md, section 4)."""
    last = _last_separator(class_name, len(class_name))
    tail = class_name[last + 1 :]
    if tail.isdigit():
        return None, None
    earlier = _last_separator(class_name, last)
    if earlier > _simple_name_start(class_name) and class_name[earlier + 1 : last].isdigit():
        return None, tail
    return class_name[:last], tail


def is_plainly_nested(class_name: bytes) -> bool:
    """Whether the specification's grammar is sure to predict what `outer_and_name` does."""
    outer, _, tail = class_name[_simple_name_start(class_name) :].rpartition(b"$")
    return (
        outer[:1] > b"9"
        and (tail.isdigit() or tail[:1] > b"9")
        and not is_nested(tail)
        and 0xC0 not in class_name  # U+0000
    )


def _is_separator(byte: i64) -> bool:
    return byte <= ord("-")  # U+0000 is never this byte in modified UTF-8


def _last_separator(name: bytes, end: i64) -> i64:
    at = end - 1
    while at >= 0 and not _is_separator(name[at]):
        at -= 1
    return at


def _simple_name_start(name: bytes) -> i64:
    at: i64 = len(name)
    while at > 0 and name[at - 1] != ord("/") and name[at - 1] != ord("."):
        at -= 1
    return at
