"""What the options say about each attribute: a layout, or pass, strip or error."""

from pack200.classfile import mutf8
from pack200.errors import ArchiveError, OptionError
from pack200.format.layout import Layout
from pack200.format.predefined import CLASS, CONTEXT_NAMES, METHOD
from pack200.limits import Limits
from pack200.packer.options import ACTIONS, DEBUG_ATTRIBUTES, PackOptions

_WIDEST_RANGE = 65_537
_STRUCTURAL = [(METHOD, b"Code"), (CLASS, b"InnerClasses"), (CLASS, b"BootstrapMethods")]


def attribute_rules(
    options: PackOptions, limits: Limits, imitate_jdk: bool
) -> dict[tuple[int, bytes], str]:
    """By context and name. The caller's own rules take precedence."""
    stripped = [(context, name, "strip") for context, name in DEBUG_ATTRIBUTES]
    if imitate_jdk:  # it does not know this one, so the class travels as a file
        stripped.remove(("class", "SourceDebugExtension", "strip"))
    rules = {}
    for context, name, rule in [*(stripped if options.strip_debug else []), *options.attributes]:
        key = (CONTEXT_NAMES.index(context), mutf8.encode(name))
        if rule not in ACTIONS:
            if key in _STRUCTURAL:
                raise OptionError(f"the attribute {name} cannot be given a layout")
            _check_layout(name, rule, limits)
        rules[key] = rule
    return rules


def _check_layout(name: str, text: str, limits: Limits) -> None:
    try:
        layout = Layout(text, name, [], limits)
    except ArchiveError as error:
        raise OptionError(str(error)) from None
    if layout.widest_range > _WIDEST_RANGE:
        raise OptionError(
            f"the layout for {name} has a range of more than {_WIDEST_RANGE:,} tags, "
            "which unpack200 cannot read"
        )
    if layout.has_signed:
        raise OptionError(
            f"the layout for {name} has a signed element, which unpack200 cannot read; "
            "leave out the S, and the same bytes are carried"
        )
