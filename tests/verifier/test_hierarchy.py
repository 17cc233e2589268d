"""Where the hierarchy comes from, and what is assumed when a class cannot be seen."""

import pytest

import pack200
from pack200.jar.model import Entry
from support.commands import make_jar
from support.verifier_classes import build, entries, verify, verify_entries

EITHER = "iload_2 ifeq @a aload_0 goto @b a: aload_1 b: areturn"


def returning(found, expected, **options):
    return build("aload_0 areturn", f"(L{found};)L{expected};", **options)


def empty(name, extends="java/lang/Object"):
    return build("", this=name, extends=extends)


def assumed(result):
    assert result.failures == ()
    return [(each.missing_class, each.claim) for each in result.assumptions]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (returning("x/A", "p/Base"), [("x/A", "x/A is assignable to p/Base")]),
        (returning("p/Base", "x/A"), [("x/A", "p/Base is assignable to x/A")]),
        (returning("x/A", "x/A"), []),
        (returning("x/A", "java/lang/Object"), []),
        (returning("x/A", "p/Far"), []),
        (build(implements=["x/A"]), [("x/A", "x/A is an interface")]),
        (
            build("return return", handlers=[(0, 1, 1, "x/A")], major=49),
            [("x/A", "x/A is assignable to java/lang/Throwable")],
        ),
        (
            build(EITHER, "(Lx/A;Lp/Middle;I)Lp/Base;", major=49),
            [("x/A", "x/A is assignable to p/Base")],
        ),
        (build(EITHER, "(Lx/A;Lx/B;I)Ljava/lang/Object;", major=49), []),
    ],
)
def test_a_question_about_an_unseen_class_is_an_assumption(data, expected):
    assert assumed(verify(data)) == expected


@pytest.mark.parametrize("major", [49, 52])
def test_an_unseen_superclass_leaves_its_members_and_ancestors_open(major):
    code = "aload_0 invokespecial M:p/Base.m:()V aload_1 getfield F:x/A.f:I return"
    assert assumed(verify(build(code, "(Lx/A;)V", flags=1, extends="x/A", major=major))) == [
        ("x/A", "x/A can be extended, and no final method of it is overridden"),
        ("x/A", "T is assignable to p/Base"),
        ("x/A", "x/A.f is not a protected member inherited through x/A"),
    ]


def test_what_fails_whatever_the_unseen_class_is_still_fails():
    assert not verify(build("aload_0 areturn", "([I)Lx/A;")).ok
    assert not verify(build(EITHER, "(Lx/A;Ljava/lang/String;I)Lp/Base;", major=49)).ok


def test_an_assumption_is_listed_once_with_the_first_class_that_needs_it():
    result = verify(returning("x/A", "x/B", this="U"), returning("x/A", "x/B", this="V"))
    assert [each.needed_by for each in result.assumptions] == ["U"]


def test_the_class_path_settles_a_question_and_is_not_verified():
    subject = entries(returning("x/A", "java/lang/Number"))
    right = build("nop", this="x/A", extends="java/lang/Number")
    assert assumed(verify_entries(subject, entries(right))) == []
    assert not verify_entries(subject, entries(empty("x/A"), right)).ok


def test_a_malformed_class_on_the_path_is_unseen():
    subject = entries(returning("x/A", "java/lang/Number"))
    assert len(assumed(verify_entries(subject, entries(b"junk", empty("x/A", "[I"))))) == 1


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        ("java/util/ArrayList", "java/util/AbstractCollection"),
        ("org/omg/CORBA/UserException", "java/lang/Exception"),  # only in JDK 8
        ("java/lang/MatchException", "java/lang/RuntimeException"),  # only in JDK 25
    ],
)
def test_the_platform_is_known(found, expected):
    assert assumed(verify(returning(found, expected))) == []
    assert not verify(returning(expected, found)).ok


def test_the_input_comes_before_the_platform():
    assert not verify(returning("java/util/Stack", "java/util/Vector"), empty("java/util/Stack")).ok


def test_each_input_sees_its_own_classes_first():
    jars = [
        make_jar({"A.class": empty("A", parent), "T.class": returning("A", parent)})
        for parent in ("java/lang/Number", "java/lang/Thread")
    ]
    assert assumed(pack200.verify(*jars)) == []


def test_each_release_of_a_multi_release_jar_sees_its_own_classes():
    jar = [
        Entry(f"{folder}{name}.class", data)
        for folder, parent in [
            ("META-INF/versions/11/", "java/lang/Number"),
            ("", "java/lang/Thread"),
        ]
        for name, data in [("T", returning("A", parent)), ("A", empty("A", parent))]
    ]
    assert assumed(verify_entries(jar)) == []
