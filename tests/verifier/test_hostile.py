"""Classes made to cost much time or memory, or to upset the verifier."""

from random import Random

import pytest

from kit import fixtures
from kit.assembler import ClassBuilder, assemble, table, u2
from pack200 import LimitError, Limits
from support.verifier_classes import build, verify

TIGHT = Limits(verifier_steps=200_000)
LAST_LOCAL = "iconst_0 wide istore 255 254"


def chain(length, top):
    return [
        build("", this=f"C{at}", extends=f"C{at + 1}" if at + 1 < length else top)
        for at in range(length)
    ]


def test_nested_subroutines_are_not_followed_once_for_each_caller():
    levels = 40  # each calls the next twice: 2^40 paths
    code = "jsr @s0 return"
    for at in range(levels):
        calls = f"jsr @s{at + 1} " * 2 * (at + 1 < levels)
        code += f" s{at}: astore {at} {calls} ret {at}"
    assert verify(build(code, major=49, locals=levels)).ok


def test_code_that_runs_backwards_takes_linear_work():
    blocks = 3000
    code = " ".join(f"b{at + 1}: goto @b{at}" for at in range(blocks))
    data = build(f"goto @b{blocks} b0: return {code}", major=49)
    assert verify(data, limits=Limits(verifier_steps=200 * blocks)).ok


def test_a_cycle_of_any_length_is_found_without_recursion():
    classes = chain(3000, "C0")
    result = verify(*classes)
    assert len(result.failures) == 3000
    assert {failure.message for failure in result.failures} == {
        "the class inherits from itself, or from a class that does"
    }


def test_a_question_about_a_cycle_ends():
    result = verify(build("aload_0 areturn", "(LC0;)Lp/Base;"), *chain(2, "C0"))
    assert [failure.class_name for failure in result.failures] == ["T", "C0", "C1"]


def test_limits_that_are_declared_but_unused_cost_nothing():
    assert verify(build("return", stack=65535, locals=65535), limits=Limits(verifier_steps=999)).ok


@pytest.mark.parametrize(
    "data",
    [
        build(f"{LAST_LOCAL} {'goto 0 3 ' * 9} return", major=49, locals=65535),
        build(
            "nop " * 99 + "return",
            frames=table([b"\xff" + u2(0, 9999) + bytes(9999) + u2(0)] + [b"\0"] * 99),
            locals=9999,
        ),
        build(
            "iconst_0 istore_0 fconst_0 fstore_0 " * 200 + "return athrow",
            handlers=[(0, 800, 801, None)] * 200,
            major=49,
        ),
        build("jsr 0 3 pop " * 500 + "return", major=49),
    ],
    ids=["huge inferred frames", "huge declared frames", "many handlers", "deep subroutines"],
)
def test_much_work_from_few_bytes_meets_the_limit(data):
    with pytest.raises(LimitError, match=r"verifier_steps=200000, in the class T$"):
        verify(data, limits=TIGHT)


def test_a_deep_hierarchy_meets_the_limit():
    with pytest.raises(LimitError):
        verify(*chain(3000, "java/lang/Object"), limits=TIGHT)


def test_many_classes_cannot_each_spend_the_whole_limit():
    costly = build(f"{LAST_LOCAL} return", locals=65535)
    assert verify(costly, limits=TIGHT).ok
    with pytest.raises(LimitError):
        verify(*[costly] * 20, limits=TIGHT)
    assert verify(*[build()] * 200, limits=Limits(verifier_steps=999)).ok


def generated(code, methods, locals=1, padding=0):
    builder = ClassBuilder(major=49)
    for at in range(padding):
        builder.string(f"{at}" + "x" * 9000)
    code = assemble(*[int(word) if word.isdigit() else word for word in code.split()])
    for at in range(methods):
        builder.method(f"m{at}", "(I)V", builder.code(code, locals=locals))
    return builder.build()


def test_a_class_whose_work_is_in_proportion_to_its_size_gets_a_verdict():
    branches = "iload_0 ifeq 0 6 iinc 0 1 " * 20
    limits = Limits(verifier_steps=4000)  # enough for one method, but not for two
    assert verify(generated(branches + "return", 50), limits=limits).ok
    assert len(verify(generated(branches + "ireturn", 50), limits=limits).failures) == 50
    with pytest.raises(LimitError):
        verify(generated(branches * 2 + "return", 1), limits=limits)


def test_many_methods_cannot_each_spend_the_whole_limit():
    assert verify(generated(f"{LAST_LOCAL} return", 1, 65535), limits=TIGHT).ok
    with pytest.raises(LimitError):
        verify(generated(f"{LAST_LOCAL} return", 20, 65535), limits=TIGHT)


def test_padding_buys_no_method_more_than_the_limit():
    data = generated(f"{LAST_LOCAL} {'goto 0 3 ' * 9} return", 1, 65535, padding=20)
    with pytest.raises(LimitError):
        verify(data, limits=TIGHT)


def test_reports_that_repeat_a_long_name_meet_the_limit():
    builder = ClassBuilder()
    code = builder.code(assemble("ldc", builder.string("x" * 9000), "athrow"))
    for at in range(99):
        builder.method(f"m{at}", "()V", code)
    with pytest.raises(LimitError):
        verify(builder.build(), limits=TIGHT)


def test_a_report_shows_only_the_start_of_a_huge_frame():
    [failure] = verify(build(f"{LAST_LOCAL} ineg", locals=65535)).failures
    assert (len(failure.locals), failure.locals[-1]) == (65, "and 65471 more")


@pytest.mark.parametrize("jar", ["java1", "java6", "java25", "odd"])
def test_damaged_bytes_give_a_verdict_and_printable_words(jar):
    random = Random(jar)
    classes = [data for data in fixtures.classes(jar).values() if len(data) < 5000]
    rejected = 0
    for _ in range(150):
        data = bytearray(random.choice(classes))
        for _ in range(random.randint(1, 3)):
            data[random.randrange(len(data))] = random.choice([0, 255, random.randrange(256)])
        result = verify(bytes(data))
        rejected += not result.ok
        assert all(str(failure).isprintable() for failure in result.failures)
    assert rejected > 75
