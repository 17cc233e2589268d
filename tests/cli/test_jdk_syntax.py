import pytest

from pack200.cli.jdk.flags import COMMON_FLAGS, CommandLine
from pack200.cli.jdk.properties import pack_options, parse_properties
from pack200.cli.settings import PRIVATE
from pack200.errors import OptionError
from pack200.packer.options import AttributeRule, PackOptions


@pytest.mark.parametrize(
    ("line", "options", "names"),
    [
        ("-vq a b", [("verbose", ""), ("quiet", "")], ["a", "b"]),
        ("-vlx a", [("verbose", ""), ("log-file", "x")], ["a"]),
        ("-vl - -", [("verbose", ""), ("log-file", "-")], ["-"]),
        ("--log-file=a=b", [("log-file", "a=b")], []),
        ("a -v", [], ["a", "-v"]),
        ("-- -v a", [], ["-v", "a"]),
        ("-J-Xmx1g -XDsuppress-tool-removal-message -? a", [("help", "")], ["a"]),
    ],
)
def test_options_are_split_as_the_jdk_does(line, options, names):
    parsed = CommandLine(line.split(), COMMON_FLAGS)
    assert (parsed.options, parsed.names) == (options, names)


@pytest.mark.parametrize("line", ["-x", "--verb", "--log-file a", "--quiet=1", "-l"])
def test_bad_options(line):
    with pytest.raises(OptionError):
        CommandLine(line.split(), COMMON_FLAGS)


def test_quiet_cancels_earlier_verbose():
    assert CommandLine(["-vv", "-q", "-v"], COMMON_FLAGS).verbosity() == 1


def test_properties_syntax():
    text = (
        b"# a comment \\\n"
        b"  ! another\n"
        b"a=1\r\n"
        b" b : 2 \r"
        b"c 3\n"
        b"alone\n"
        b"d = x, \\\n   # y\n"
        b"e\\=\\ f==\\t\\u00e9\xe9\\ud83d\\ude00\\\\\n"
        b"a=last\\"
    )
    assert parse_properties(text) == {
        "a": "last",
        "b": "2 ",
        "c": "3",
        "alone": "",
        "d": "x, # y",
        "e= f": "=\t\xe9\xe9\U0001f600\\",
    }


def test_a_malformed_escape():
    with pytest.raises(OptionError, match="malformed escape"):
        parse_properties(b"a=\\u12")


def test_properties_become_options():
    options, ignored = pack_options(
        {
            "pack.effort": "12",
            "pack.segment.limit": "-1",
            "pack.keep.file.order": "false",
            "pack.deflate.hint": "nonsense",
            "pack.modification.time": "1500000000999",
            "pack.unknown.attribute": "strip",
            "pack.pass.file.x": "a/B.class",
            "pack.code.attribute.a.b": "NH[PH]",
            PRIVATE + "strip.exceptions": "true",
            PRIVATE + "strip.compile": "false",
            PRIVATE + "package.majver": "160",
            PRIVATE + "package.minver": "1",
            PRIVATE + "stress.coding": "7",
        }
    )
    assert options == PackOptions(
        effort=9,
        keep_order=False,
        deflate_hint=False,
        modification_time=1_500_000_000,
        unknown_attribute="strip",
        pass_files=("a/B.class",),
        attributes=(
            AttributeRule("code", "a.b", "NH[PH]"),
            AttributeRule("method", "Exceptions", "strip"),
        ),
        max_version="160.1",
    )
    assert ignored == [PRIVATE + "stress.coding"]


@pytest.mark.parametrize("key", ["pack.effort", "pack.modification.time", "pack.unknown.attribute"])
def test_bad_property_values(key):
    with pytest.raises(OptionError):
        pack_options({key: "nonsense"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark(encoding):
    assert parse_properties("\ufeffa=\xe9\r\nb=2".encode(encoding)) == {"a": "\xe9", "b": "2"}
