"""Modified UTF-8 (JVMS 4.4.7): UTF-16 code units of one to three bytes, with U+0000 as C0 80."""

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from pack200.errors import ClassFormatError


def put_unit(out: BytesWriter, unit: i64) -> None:
    """Write one UTF-16 code unit."""
    if 0 < unit < 0x80:
        out.append(u8(unit))
        return
    if unit < 0x800:
        out.append(u8(0xC0 | unit >> 6))
    else:
        out.append(u8(0xE0 | unit >> 12))
        out.append(u8(0x80 | unit >> 6 & 0x3F))
    out.append(u8(0x80 | unit & 0x3F))


def encode(text: str) -> bytes:
    if text.isascii() and "\0" not in text:
        return text.encode()
    units = text.encode("utf-16-be", "surrogatepass")
    out = BytesWriter()
    for at in range(0, len(units), 2):
        put_unit(out, units[at] << 8 | units[at + 1])
    return out.getvalue()


def decode(raw: bytes) -> str:
    """Surrogate pairs become one character; lone surrogates stay."""
    if raw.isascii():
        return raw.decode()
    try:
        units = sort_key(raw).decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        raise ClassFormatError("a Utf8 constant is not modified UTF-8") from None
    return units.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")


def is_canonical(raw: bytes) -> bool:
    """Whether `raw` is the one shortest spelling of some text."""
    if raw.isascii():
        return 0 not in raw
    try:
        return encode(decode(raw)) == raw
    except ClassFormatError:
        return False


def sort_key(raw: bytes) -> bytes:
    """Bytes that sort by code unit, as Java's `String.compareTo` does."""
    return raw.replace(b"\xc0\x80", b"\0") if 0xC0 in raw else raw


def display(raw: bytes) -> str:
    """The text of a constant for a message, even a malformed one. Not yet `printable`."""
    return decode(raw) if is_canonical(raw) else raw.decode("utf-8", "backslashreplace")
