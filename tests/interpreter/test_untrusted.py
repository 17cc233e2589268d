"""Code that no verifier has seen ends in a Java exception or in one of our errors."""

import random

import pytest

import pack200
from kit import assembled
from kit.assembled import INTERFACE, OBJECT, Program, printed
from kit.assembler import table, u2
from pack200 import Budget, ClassFormatError, ExecutionError, LimitError, Pack200Error
from pack200.interpreter.differential.comparison import Effort, execute_differentially
from pack200.interpreter.program import run_main
from pack200.jar.model import Entry
from pack200.javalib import LIBRARY

SMALL = Budget(steps=2_000_000, heap=1 << 20)


def run(*programs, budget=SMALL):
    """The status, and all that was printed."""
    classes, written = {program.name: program.build() for program in programs}, []
    status = run_main(classes, "T", [], LIBRARY, lambda _, text: written.append(text), budget)
    return status, "".join(written)


MALFORMED = {
    "underflows": lambda c: ["pop"],
    "overflows": lambda c: ["iconst_0 " * 13],
    "different operand stacks": lambda c: ["again: iconst_0 goto @again"],
    "wrong kind$": lambda c: ["fconst_0 ineg"],
    "no local variable 8": lambda c: ["lload", 7],
    "no local variable 65535": lambda c: ["wide iinc", u2(65535, 1)],
    "leads to no instruction": lambda c: ["goto", u2(-1)],
    "past the end of the code": lambda c: ["goto @end sipush", u2(0), "end: bipush"],
    "wrong kind of value is returned": lambda c: ["iconst_0 ireturn"],
    "wrong kind of constant": lambda c: ["getstatic", u2(c.methodref("T", "m", "()V"))],
    "wrong size": lambda c: ["ldc_w", u2(c.long(1))],
    "number of dimensions": lambda c: ["iconst_0 dup multianewarray", u2(c.cls("[I")), 2],
    "unknown type 3": lambda c: ["iconst_0 newarray", 3],
    "malformed array type": lambda c: ["iconst_0 anewarray", u2(c.cls("[" * 255 + "I"))],
    "no local variable 99": lambda c: ["jsr @sub iload", 99, "sub: astore_1 ret", 1],
}
WRONG_OBJECTS = [
    lambda c: ["iconst_1 newarray", 6, "iconst_0 iaload"],
    lambda c: [c.new("T"), "arraylength"],
    lambda c: ["aload_0", c.access("getfield T f I")],
    lambda c: ["aload_0", c.call("special T <init> ()V")],
    lambda c: ["ret", 0],
    lambda c: ["aload_0 iconst_1", c.call("static java/util/Arrays fill ([II)V")],
]


@pytest.mark.parametrize("message", MALFORMED)
def test_malformed_code_is_refused(message):
    c = Program()
    with pytest.raises(ClassFormatError, match=message):
        run(c.main(*MALFORMED[message](c)))


@pytest.mark.parametrize("parts", WRONG_OBJECTS)
def test_an_object_of_the_wrong_type_is_refused(parts):
    c = Program()
    c.field("f", "I", flags=1)
    with pytest.raises(ClassFormatError, match="wrong type"):
        run(c.main(*parts(c)))


def test_a_long_read_as_an_int_stays_a_number():
    c = Program()
    divided = printed(c, "I", "iload_1 iconst_m1 idiv iload_1 imul")
    assert run(c.main(c.push("J", -(2**63)), "lstore_1", divided)) == (0, "0\n")


def test_a_class_cannot_get_fields_by_implementing_a_class():
    parent, c = Program("P"), Program(interfaces=["P"])
    parent.field("f", "I", flags=1)
    with pytest.raises(ExecutionError, match="IncompatibleClassChangeError"):
        run(parent, c.main(c.new("T"), c.access("getfield P f I")))


def test_what_the_library_lacks_fails_by_name():
    for words in ("java/io/File listRoots ()V", "java/lang/System getenv ()Ljava/util/Map;"):
        c = Program()
        with pytest.raises(ExecutionError, match="lacks " + words.split()[0]):
            run(c.main(c.call("static " + words)))


def test_an_endless_loop_cannot_catch_the_end_of_its_steps():
    c = Program().main("again: goto @again pop goto @again", handlers=[(0, 7, 3, 0)])
    with pytest.raises(LimitError, match="budget of steps"):
        run(c, budget=Budget(steps=1000))


@pytest.mark.parametrize(("keeps", "status"), [(False, 0), (True, 1)])
def test_the_heap_counts_only_what_is_reachable(keeps, status):
    c = Program()
    chain = "dup iconst_0 aload_0 aastore astore_0" if keeps else "pop"
    loop = ["again: sipush", u2(1000), "anewarray", u2(c.cls(OBJECT)), chain, "iinc", 1, -1]
    ended = run(c.main("sipush", u2(500), "istore_1", *loop, "iload_1 ifne @again"))
    assert ended[0] == status
    assert ("OutOfMemoryError" in ended[1]) == keeps


@pytest.mark.parametrize(("element", "status"), [("iconst_1", 0), ("iload_1", 1)])
def test_only_large_numbers_in_an_array_take_more_than_a_pointer(element, status):
    c = Program()
    make = ["sipush", u2(10_000), "dup istore_1 newarray", 10, "astore_0"]
    loop = ["again: iinc", 1, -1, f"aload_0 iload_1 {element} iastore iload_1 ifne @again"]
    ended = run(c.main(*make, *loop), budget=Budget(heap=200_000))
    assert ended[0] == status
    assert ("OutOfMemoryError" in ended[1]) == bool(status)


def test_nested_arrays_count_against_the_heap():
    c = Program()
    make = ["bipush", 100, "dup dup dup dup multianewarray", u2(c.cls("[[[[[I")), 5]
    assert run(c.main(c.attempt(*make))) == (0, "java.lang.OutOfMemoryError\n")


def test_captured_output_counts_against_the_heap():
    c = Program()
    c.main("again:", printed(c, "S", c.push("S", "x" * 9000)), "goto @again")
    with pytest.raises(ExecutionError, match="printed more"):
        pack200.run(c.build(), budget=SMALL)


def test_recursion_through_the_library_overflows_the_java_stack():
    c = Program()
    again = c.call(f"static java/lang/String valueOf (L{OBJECT};)Ljava/lang/String;")
    c.define("toString ()Ljava/lang/String;", "aload_0", again, "areturn", flags=1)
    assert run(c.main(c.attempt(c.new("T"), again))) == (0, "java.lang.StackOverflowError\n")


def test_recursion_with_huge_frames_overflows_the_java_stack():
    c = Program()
    c.define("deep ()V", c.call("static T deep ()V"), "return", stack=65535, locals=65535)
    assert (
        run(c.main(c.attempt(c.call("static T deep ()V"))))[1] == "java.lang.StackOverflowError\n"
    )


def test_a_long_chain_of_initialisers_overflows_the_java_stack():
    links = [Program(f"C{n}") for n in range(300)]
    for n, link in enumerate(links):
        link.define("<clinit> ()V", link.new(f"C{n + 1}"), "return")
    c = Program()
    assert run(*links, c.main(c.attempt(c.new("C0")))) == (0, "java.lang.StackOverflowError\n")


def test_the_depth_of_a_hierarchy_is_limited():
    def chain(length):
        parents = [Program(f"C{n}", f"C{n - 1}" if n else OBJECT) for n in range(length)]
        return [*parents, Program("T", f"C{length - 1}").main()]

    assert run(*chain(127)) == (0, "")
    with pytest.raises(LimitError, match="nesting"):
        run(*chain(128))


def test_the_breadth_of_a_hierarchy_is_limited():
    def family(count):
        names = [f"I{n}" for n in range(count)]
        return [
            *(Program(name, flags=INTERFACE) for name in names),
            Program(interfaces=names).main(),
        ]

    assert run(*family(1023)) == (0, "")
    with pytest.raises(LimitError, match="1024 supertypes"):
        run(*family(1024))


def test_a_constant_cannot_be_its_own_argument():
    c = Program(major=55)
    constant = c.constant(17, u2(0, c.name_and_type("c", "I")))
    row = u2(c.handle(6, "T", "make", "()I"), 1, constant)
    c.attributes.append(c.attribute("BootstrapMethods", table([row])))
    with pytest.raises(ClassFormatError, match="circular"):
        run(c.main("ldc", constant))


def mutant(seed):
    chance = random.Random(seed)
    classes = assembled.build(chance.choice(list(assembled.CASES)[3:]))  # the short ones
    name = chance.choice(list(classes))
    data = bytearray(classes[name])
    data[chance.randrange(len(data) // 2, len(data))] = chance.randrange(202)
    return {**classes, name: bytes(data)}


def test_mutants_raise_no_foreign_exception():
    endings = set()
    for seed in range(25):
        classes = mutant(seed)
        jar = [Entry(name + ".class", data) for name, data in classes.items()]
        assert execute_differentially(jar, jar, effort=Effort(50, 2)).differences == []
        try:
            endings.add(run_main(classes, "T", [], LIBRARY, lambda *_: None, Budget(9000, 1 << 20)))
        except Pack200Error as error:
            endings.add(type(error))
    assert endings >= {0, ClassFormatError}
