"""`pack200 run`."""

import sys
import zipfile
from pathlib import Path

import pytest

from kit import programs
from kit.assembled import Program, printed


def write_classes(folder, prefix, javac=8):
    Path(folder).mkdir(exist_ok=True)
    for name, data in programs.classes(javac).items():
        if name.startswith(prefix):
            Path(folder, name + ".class").write_bytes(data)


def printed_by_java(name):
    return "".join(programs.EXPECTED[name]["stdout"])


@pytest.mark.parametrize("javac", [8, 25])
def test_a_class_file(pack200, javac):
    write_classes(".", "Result", javac)
    assert pack200("run Result.class").out == "result: 7\n"


def test_a_class_file_finds_the_classes_beside_it(pack200):
    write_classes("out", "InnerClasses")
    assert pack200("run out/InnerClasses.class").out == printed_by_java("InnerClasses")


def test_a_folder_and_a_pipe(pack200):
    write_classes("out", "InnerClasses")
    assert pack200("run --main InnerClasses out").out == printed_by_java("InnerClasses")
    assert pack200("run -", stdin=programs.classes(8)["Result"]).out == "result: 7\n"


def test_the_manifest_names_the_class_in_a_jar_and_in_its_archive(pack200):
    with zipfile.ZipFile("two.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMain-Class: Result\n")
        for name in ("Result", "Primes"):
            jar.writestr(name + ".class", programs.classes(25)[name])
    pack200("pack two.jar")
    assert pack200("run two.jar").out == pack200("run two.pack.gz").out == "result: 7\n"
    assert pack200("run --main Primes two.pack.gz").out == printed_by_java("Primes")


def test_the_only_class_runs_if_the_manifest_names_none(pack200):
    with zipfile.ZipFile("one.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Manifest-Version: 1.0\n")
        jar.writestr("Result.class", programs.classes(25)["Result"])
    assert pack200("run one.jar").out == "result: 7\n"


@pytest.mark.parametrize("name", ["ExitStatus", "Uncaught"])
def test_the_status_is_the_programs(pack200, name):
    write_classes(".", name)
    status = programs.EXPECTED[name]["status"]
    assert status != 0
    assert pack200(f"run {name}.class", status=status).out == printed_by_java(name)


def test_what_follows_the_file_belongs_to_the_program(pack200, echo):
    assert pack200(f"run {echo} --trace -h 😀").out == "[--trace, -h, 😀]\n"


def test_a_terminal_gets_no_control_characters(pack200, echo, monkeypatch):
    assert pack200(f"run {echo} '\x1b[2J\t'").out == "[\x1b[2J\t]\n"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert pack200(f"run {echo} '\x1b[2J\t'").out == "[\\x1b[2J\t]\n"


@pytest.fixture
def echo(here):
    program = Program()
    listed = program.call(
        "static java/util/Arrays toString ([Ljava/lang/Object;)Ljava/lang/String;"
    )
    program.main(printed(program, "S", "aload_0", listed))
    Path("T.class").write_bytes(program.build())
    return "T.class"


def test_the_trace_shows_each_instruction_with_the_stack_before_it(pack200):
    write_classes(".", "Result")
    ended = pack200("run --trace Result.class")
    lines = [" ".join(line.split()) for line in ended.err.splitlines()]
    assert ended.out == "result: 7\n"
    assert [line.partition(": ")[2] for line in lines if "imul" in line or "iadd" in line] == [
        "imul [3, 2]",
        "iadd [6, 1]",
    ]
    assert lines[0].startswith("Result.main 0: ")
    assert lines[-2].endswith('[java/io/PrintStream, "result: 7"]')


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run out", "out: no manifest names a Main-Class; say which class to run with --main"),
        ("run --main a.B out", "out: there is no class a.B"),
        ("run --steps 5 out/Result.class", "out/Result.class: the program used up its budget"),
    ],
)
def test_a_refusal_is_one_line(pack200, line, message):
    write_classes("out", "Res")
    errors = pack200(line, status=1).err
    assert errors.startswith("error: " + message)
    assert errors.count("\n") == 1


def test_a_senseless_budget_is_a_usage_error(pack200):
    write_classes(".", "Result")
    assert "budget" in pack200("run --heap -1 Result.class", status=2).err


@pytest.mark.parametrize(("header", "expected"), [("Multi-Release: true", "11\n"), ("", "0\n")])
def test_a_multi_release_jar_runs_its_latest_class_up_to_java_25(pack200, header, expected):
    with zipfile.ZipFile("releases.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", f"Main-Class: T\n{header}\n")
        for release in (11, 0, 26, 9):
            c = Program()
            folder = f"META-INF/versions/{release}/" if release else ""
            jar.writestr(folder + "T.class", c.main(printed(c, "I", "bipush", release)).build())
    assert pack200("run releases.jar").out == expected


# The folders that Java 25 looks in, and those that it ignores.
VERSIONS = {
    **{f"META-INF/versions/{number}/": True for number in (8, 9, 10, 25)},
    **{f"META-INF/versions/{number}/": False for number in (0, 7, 26, "08", "011", "+9", "9.0")},
    "META-INF/versions/\N{ARABIC-INDIC DIGIT NINE}/": False,
    "meta-inf/versions/9/": False,
}


def write_versioned_jar():
    """Returns what it should print: for each class, 1 if its versioned copy is the one loaded."""
    cases = {f"C{at}": case for at, case in enumerate(VERSIONS.items())}
    cases["META-INF/C"] = "META-INF/versions/9/", False
    c = Program()
    calls = [printed(c, "I", c.call(f"static {name} m ()I")) for name in cases]
    with zipfile.ZipFile("versions.jar", "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", "Main-Class: T\nMulti-Release: true\n")
        jar.writestr("T.class", c.main(*calls).build())
        for name, (folder, _) in cases.items():
            for prefix, code in ("", "iconst_0 ireturn"), (folder, "iconst_1 ireturn"):
                jar.writestr(f"{prefix}{name}.class", Program(name).define("m ()I", code).build())
    return "".join(f"{counts:d}\n" for _, counts in cases.values())


def test_which_version_folders_count(pack200):
    expected = write_versioned_jar()
    assert pack200("run versions.jar").out == expected


@pytest.mark.reference
def test_java_agrees_on_which_version_folders_count(here, jdk25):
    expected = write_versioned_jar()
    assert jdk25.run("java", "-jar", "versions.jar").stdout == expected
