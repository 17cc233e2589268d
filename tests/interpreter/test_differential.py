"""Differential execution finds what a codec could get wrong, and nothing where all is right."""

import gc
import math
import os

import pytest

import pack200
from kit import assembled, fixtures
from kit.assembled import INSTANCE, Program
from kit.assembler import u2, u4
from pack200.errors import OptionError
from pack200.interpreter.differential import comparison
from pack200.interpreter.differential.comparison import Effort, execute_differentially
from pack200.jar.model import Entry
from pack200.system import beside


def entries(*programs):
    return [Entry(program.name + ".class", program.build()) for program in programs]


def compare(make, **options):
    """`make(c, wrong)` fills in a class, with or without its fault."""
    versions = [Program(major=55), Program(major=55)]
    for wrong, program in enumerate(versions):
        make(program, wrong)
    return execute_differentially(*map(entries, versions), **options)


def branch_off_by_one(c, wrong):
    target = "@late" if wrong else "@early"
    tail = ["early: iinc", 0, 1, "late: iload_0 ireturn"]
    c.define("m (I)I", "iload_0 sipush", u2(1234), "if_icmpeq", target, "iconst_0 ireturn", *tail)


def constant_behind_a_switch(c, wrong):
    cases = ["lookupswitch align @@other", u4(1, 987654), "@@hit"]
    c.define(
        "m (I)I", "iload_0", *cases, "hit: bipush", 7 + wrong, "ireturn other: iload_0 ireturn"
    )


def sign_of_zero(c, wrong):
    c.define("m ()D", c.push("D", -0.0 if wrong else 0.0), "dreturn")


def string_argument(c, wrong):
    c.define(
        "m ()V", c.push("S", "ab"[wrong]), c.call("static x/Y f (Ljava/lang/String;)V"), "return"
    )


def swapped_fields(c, wrong):
    write = c.access(f"putfield T {'ab'[wrong]} I")
    c.define("m ()V", "aload_0 iconst_1", write, "return", flags=INSTANCE)


def array_write(c, wrong):
    c.define("m ([I)V", f"aload_0 iconst_{wrong} bipush", 99, "iastore return")


def shifted_handler(c, wrong):
    calls = c.call("static x/Y f ()V"), c.call("static x/Y g ()V")
    row = 3 * wrong, 6, 8, c.cls("x/Failure")
    c.define("m ()I", *calls, "iconst_0 ireturn iconst_1 ireturn", handlers=[row])


def shortened_handler(c, wrong):
    calls = [c.call(f"static x/Y {name} ()V") for name in "fgh"]
    row = 0, 9 - 3 * wrong, 11, c.cls("x/Failure")
    c.define("m ()I", *calls, "iconst_0 ireturn iconst_1 ireturn", handlers=[row])


def caught_class(c, wrong):
    row = 0, 3, 5, c.cls(["x/Failure", "x/Other"][wrong])
    c.define(
        "m ()I", c.call("static x/Y f ()V"), "iconst_0 ireturn iconst_1 ireturn", handlers=[row]
    )


def cast_class(c, wrong):
    c.define("m (Lx/Y;)V", "aload_0 checkcast", u2(c.cls(["x/A", "x/B"][wrong])), "return")


def bootstrap_argument(c, wrong):
    c.bootstrap("x/Y", "link", ")V", c.double(math.nan), c.integer(wrong))
    c.define(
        "m ()V",
        "invokedynamic",
        u2(c.constant(18, u2(0, c.name_and_type("f", "()V"))), 0),
        "return",
    )


def constant_value(c, wrong):
    c.field("f", "J", c.attribute("ConstantValue", u2(c.long(5 + wrong))))


def malformed_code(c, wrong):
    c.define("m ()V", "pop" * wrong, "return")


def lost_method(c, wrong):
    c.define(["m ()V", "n ()V"][wrong], "return")


FAULTS = {
    branch_off_by_one: ("returns: 1235", "returns: 1234"),
    constant_behind_a_switch: ("returns: 7", "returns: 8"),
    sign_of_zero: ("returns: 0.0", "returns: -0.0"),
    string_argument: ('f (Ljava/lang/String;)V: "a"', 'f (Ljava/lang/String;)V: "b"'),
    swapped_fields: ("putfield T a I: T#1, 1", "putfield T b I: T#1, 1"),
    array_write: ("[I#1", "[I#1"),
    shifted_handler: ("returns: 1", "throws: x/Failure#1"),
    shortened_handler: ("returns: 1", "throws: x/Failure#1"),
    caught_class: ("returns: 1", "throws: x/Failure#1"),
    cast_class: ("checkcast x/A", "checkcast x/B"),
    bootstrap_argument: ("with (nan, 0)", "with (nan, 1)"),
    constant_value: ("initialises f J: 5", "initialises f J: 6"),
    malformed_code: ("finishes", "the operand stack underflows"),
    lost_method: ("runs", "is missing"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(fault):
    (difference,) = compare(fault, effort=Effort(attempts=30)).differences
    assert difference.entry == "T.class"
    assert FAULTS[fault][0] in difference.original
    assert FAULTS[fault][1] in difference.rebuilt


@pytest.mark.parametrize("fault", FAULTS)
def test_the_order_of_the_pool_is_no_difference(fault):
    def make(c, shifted):
        for number in range(5 * shifted):
            c.integer(1000 + number)
        fault(c, 0)

    result = compare(make, effort=Effort(attempts=30))
    assert (result.differences, result.inconclusive, result.coverage) == ([], [], 1)


@pytest.mark.parametrize("name", ["java1", "java8", "java25", "kotlin", "odd"])
def test_a_round_trip_changes_nothing(name):
    original = list(pack200.entries(fixtures.JARS[name]))
    packed = pack200.pack(fixtures.JARS[name], None, pack200.PackOptions(effort=1, exact=False))
    rebuilt = list(pack200.entries(packed.data))
    result = execute_differentially(original, rebuilt)
    assert [entry.data for entry in original] != [entry.data for entry in rebuilt]
    assert result.differences == []
    assert result.coverage > 0.7


def test_a_call_inside_the_jar_is_followed():
    def make(c, wrong):
        c.define("inner ()I", f"iconst_{wrong} ireturn")
        c.define("outer ()I", c.call("static T inner ()I"), "ireturn")

    assert [each.method for each in compare(make).differences] == ["inner()I", "outer()I"]


def test_a_spent_budget_is_inconclusive_and_covers_nothing():
    result = compare(lambda c, _: c.define("m ()V", "nop again: goto @again"))
    assert result.inconclusive == [("T.class", "m()V", "every run used up the budget of steps")]
    assert (result.covered, result.instructions) == (3, 5)  # the constructor
    assert result.unfinished_runs == 1


def test_a_budget_that_only_one_version_spends_is_no_pass():
    result = compare(lambda c, wrong: c.define("m ()V", "again: goto @again" * wrong, "return"))
    assert result.inconclusive == [
        ("T.class", "m()V", "only one version used up the budget of steps")
    ]


def test_unreachable_code_is_not_covered():
    result = compare(lambda c, _: c.define("m ()V", "return nop nop nop return"))
    assert (result.methods, result.covered, result.instructions) == (2, 4, 8)


def test_classes_that_cannot_be_loaded():
    cycle = entries(Program("A", "B"), Program("B", "A"))
    original = [*cycle, Entry("junk\x1b.class", b"junk"), *entries(Program("Lost"))]
    result = execute_differentially(original, original[:-1])
    assert [each.entry for each in result.inconclusive] == ["A.class", "B.class", "junk\\x1b.class"]
    assert "ClassCircularityError" in result.inconclusive[0].reason
    assert result.differences == [("Lost.class", "", "loads", "is missing")]
    assert (result.instructions, result.coverage) == (9, 0)


def test_a_class_is_run_wherever_its_entry_lies():
    def versioned(value):
        program = Program().define("m ()I", f"iconst_{value} ireturn")
        return [*entries(Program()), Entry("META-INF/versions/9/T.class", program.build())]

    (difference,) = execute_differentially(versioned(1), versioned(2)).differences
    assert difference[:2] == ("META-INF/versions/9/T.class", "m()I")


def test_constants_that_share_their_arguments_take_no_exponential_time():
    def make(c, wrong):
        handle, pair = c.handle(6, "x/Y", "make", "()I"), c.name_and_type("c", "I")
        constant, rows = c.integer(wrong), []
        for row in range(100):
            rows.append(u2(handle, 2, constant, constant))
            constant = c.constant(17, u2(row, pair))
        c.attributes.append(c.attribute("BootstrapMethods", u2(100) + b"".join(rows)))
        c.define("m ()I", "ldc_w", u2(constant), "ireturn")

    assert len(compare(make).differences) == 1


def test_the_seed_alone_decides_the_runs():
    jar = entries(*assembled.CASES["branches"]())
    results = [execute_differentially(jar, jar, seed) for seed in (1, 1, 2, 3)]
    assert results[0] == results[1]
    assert len({result.runs for result in results}) > 1
    assert gc.isenabled()


def test_neither_batches_nor_cores_change_the_result(monkeypatch):
    def jar(wrong):
        programs = [Program(f"T{at}") for at in range(7)]
        for at, program in enumerate(programs):
            branch_off_by_one(program, wrong and at != 3)
        return entries(*programs)

    whole = execute_differentially(jar(False), jar(True))
    assert [each.entry for each in whole.differences] == [f"T{at}.class" for at in "012456"]
    monkeypatch.setattr(comparison, "_BATCH_SIZE", 1)
    for can_fork in (False, hasattr(os, "fork")):
        monkeypatch.setattr(beside, "can_fork", lambda can_fork=can_fork: can_fork)
        assert execute_differentially(jar(False), jar(True)) == whole


def test_a_senseless_effort_is_refused():
    with pytest.raises(OptionError):
        execute_differentially([], [], effort=Effort(runs=0))
