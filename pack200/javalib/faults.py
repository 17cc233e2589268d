"""The exceptions that built-in classes throw."""

from typing import TypeVar

from pack200.interpreter.signals import Fault

T = TypeVar("T")

# Each throwable's subclasses. A name without a package is in java.lang.
_FAMILIES = {
    "Throwable": "Error Exception",
    "Error": "AssertionError LinkageError VirtualMachineError",
    "LinkageError": "BootstrapMethodError ClassCircularityError ClassFormatError"
    " ExceptionInInitializerError IncompatibleClassChangeError NoClassDefFoundError"
    " UnsatisfiedLinkError VerifyError",
    "IncompatibleClassChangeError": "AbstractMethodError IllegalAccessError InstantiationError"
    " NoSuchFieldError NoSuchMethodError",
    "VirtualMachineError": "InternalError OutOfMemoryError StackOverflowError",
    "Exception": "CloneNotSupportedException InterruptedException ReflectiveOperationException"
    " RuntimeException io/IOException util/concurrent/TimeoutException",
    "ReflectiveOperationException": "ClassNotFoundException",
    "io/IOException": "io/EOFException io/FileNotFoundException",
    "RuntimeException": "ArithmeticException ArrayStoreException ClassCastException"
    " IllegalArgumentException IllegalMonitorStateException IllegalStateException"
    " IndexOutOfBoundsException MatchException NegativeArraySizeException NullPointerException"
    " SecurityException UnsupportedOperationException io/UncheckedIOException"
    " util/ConcurrentModificationException util/EmptyStackException util/NoSuchElementException",
    "IndexOutOfBoundsException": "ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException",
    "IllegalArgumentException": "NumberFormatException util/IllegalFormatException"
    " util/regex/PatternSyntaxException",
    "util/IllegalFormatException": "util/IllegalFormatConversionException"
    " util/IllegalFormatPrecisionException util/MissingFormatArgumentException"
    " util/MissingFormatWidthException util/UnknownFormatConversionException",
}


def _internal(name: str) -> str:
    return f"java/{name}" if "/" in name else f"java/lang/{name}"


PARENTS = {
    _internal(child): parent.rpartition("/")[2]
    for parent, children in _FAMILIES.items()
    for child in children.split()
}
_BY_SIMPLE_NAME = {name.rpartition("/")[2]: name for name in PARENTS}


def fault(simple_name: str, message: str | None = None) -> Fault:
    return Fault(_BY_SIMPLE_NAME[simple_name], message)


def not_null(value: T | None, message: str | None = None) -> T:
    if value is None:
        raise fault("NullPointerException", message)
    return value


def refuse(*_: object) -> None:
    raise fault("UnsupportedOperationException")


def require(condition: object, message: str | None = None) -> None:
    if not condition:
        raise fault("IllegalArgumentException", message)


def check_index(index: int, length: int, kind: str = "") -> int:
    """`kind` is `Array`, `String` or nothing, and picks the exception."""
    if not 0 <= index < length:
        message = f"Index {index} out of bounds for length {length}"
        raise fault(kind + "IndexOutOfBoundsException", message)
    return index


def check_range(start: int, end: int, length: int, kind: str = "") -> slice:
    if not 0 <= start <= end <= length:
        message = f"Range [{start}, {end}) out of bounds for length {length}"
        raise fault(kind + "IndexOutOfBoundsException", message)
    return slice(start, end)
