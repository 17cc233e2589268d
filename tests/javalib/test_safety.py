"""The library keeps to the budgets, refuses by name, and survives whatever it is passed."""

import contextlib
import math
import random
from collections import ChainMap
from functools import reduce

import pytest

from kit import programs
from pack200.errors import ClassFormatError, ExecutionError, Pack200Error
from pack200.interpreter.builtin import Builtin, ClassName, Dynamic, MethodHandle
from pack200.interpreter.kinds import Signature
from pack200.interpreter.linker import Vm
from pack200.interpreter.model import Instance
from pack200.interpreter.signals import BudgetSpent, Exit, Fault, Thrown
from pack200.javalib import LIBRARY
from pack200.javalib.values import box, erased
from pack200.limits import DEFAULT_LIMITS

MAX_INT = 2**31 - 1
OBJECT = "Ljava/lang/Object;"
TEXT = "Ljava/lang/String;"
NUMBERS = {
    "Z": [0, 1],
    "B": [0, -128],
    "C": [0, 97, 0xD800],
    "S": [1, -1],
    "I": [0, 1, 2, -1, 0x1F600, MAX_INT, -MAX_INT - 1],
    "J": [0, 3, -(2**63)],
    "F": [0.0, -1.5, math.nan, math.inf],
    "D": [-0.0, 0.5, 1e308, math.nan, -math.inf],
}
RESULTS = [*"VVVVVIJD", TEXT]


def machine(steps=2_000_000, heap=1 << 20, library=LIBRARY):
    return Vm(programs.classes(8), library, lambda *_: None, steps, heap, DEFAULT_LIMITS)


def list_of(vm, *values):
    return vm.call_static("java/util/Arrays", erased("asList([*)*"), objects(vm, *values))


def objects(vm, *values):
    return vm.array(erased("[*"), list(values))


def specimens(vm):
    """Objects of all sorts, some of them never constructed."""
    boxes = [box(vm, kind, values[-1]) for kind, values in NUMBERS.items()]
    texts = [vm.string(text) for text in ("", "12", "%s %c %9.2f %x", "(a|b)*\\1$", "\ud800")]
    made = [objects(vm, *boxes), objects(vm, None), list_of(vm, *texts), *boxes, *texts]
    made += [vm.array(f"[{kind}", list(values)) for kind, values in NUMBERS.items()]
    made += [vm.get_static("Enums$Size", "SMALL", "LEnums$Size;"), vm.mirror(vm.load("Enums$Size"))]
    made += [vm.get_static("java/lang/System", "out", "Ljava/io/PrintStream;")]
    for name, builtin in LIBRARY.classes.items():
        if name.endswith("Exception") and name != "java/lang/Exception":
            continue
        made.append(vm.construct(name, "()V") if "<init>()" in builtin.methods else vm.new(name))
    return made


def overloads(builtin, chance):
    """The library states few result types, so a program can name any."""
    for key in [*builtin.methods, *builtin.statics]:
        name, _, rest = key.partition("(")
        yield name, Signature("(" + rest + chance.choice(RESULTS) * rest.endswith(")"))


def test_no_arguments_cause_a_foreign_exception():
    vm, chance = machine(), random.Random(0)
    pool = specimens(vm)
    by_type = {}

    def argument(descriptor):
        if descriptor in NUMBERS:
            return chance.choice(NUMBERS[descriptor])
        if descriptor not in by_type:
            name = descriptor[1:-1] if descriptor[0] == "L" else descriptor
            by_type[descriptor] = [each for each in pool if vm.is_instance(each, name)] or pool
        return chance.choice(chance.choice([by_type[descriptor]] * 6 + [pool, [None]]))

    returned = calls = 0
    for class_name, builtin in LIBRARY.classes.items():
        pool[:], by_type = specimens(vm) if len(builtin.methods) > 20 else pool, {}
        for name, signature in overloads(builtin, chance):
            method = vm.load(class_name).declared_method(name, signature)
            for _ in range(12):
                vm.steps = 2_000_000
                receiver = [] if method.is_static else [argument(f"L{class_name};") or pool[0]]
                # A call site has checked the receiver's class, though not that it was constructed.
                is_alien = receiver and not vm.is_instance(receiver[0], class_name)
                if is_alien or (name == "<init>" and chance.random() < 0.7):
                    receiver = [Instance(vm.load(class_name), [])]
                calls += 1
                with contextlib.suppress(Fault, Thrown, Exit, Pack200Error):
                    vm.invoke(method, [*receiver, *map(argument, signature.parameters)])
                    returned += 1
    assert calls / 4 < returned < calls  # both sound and unsound calls were made


@pytest.mark.parametrize("name", LIBRARY.bootstraps)
def test_no_dynamic_site_causes_a_foreign_exception(name):
    vm, chance = machine(), random.Random(0)
    pool = specimens(vm)
    getter = MethodHandle(1, "Enums$Size", "SMALL", "LEnums$Size;")
    constants = [1, 0.5, "a;b", "\1", ClassName("Enums$Size"), getter]
    returned = 0
    for _ in range(1500):
        parameters = chance.choice([[], [OBJECT], [OBJECT, OBJECT], [OBJECT, "I"], ["D", "D"]])
        arguments = chance.choices(constants, k=chance.randrange(4))
        site = Dynamic(
            MethodHandle(6, *name.split("."), "()V"),
            chance.choice(["toString", "equals", "SMALL"]),
            f"({''.join(parameters)})I" if parameters else "LEnums$Size;",
            tuple(chance.choice([arguments, [ClassName("Enums$Size"), "a", *arguments]])),
        )
        operands = [chance.choice(NUMBERS.get(each, pool)) for each in parameters]
        with contextlib.suppress(Fault, Thrown, Pack200Error):
            LIBRARY.bootstraps[name](vm, site)(vm, *operands)
            returned += 1
    assert returned


MISUSES = {
    r"concat\(.* the wrong type, java/lang/Integer": lambda vm: vm.call(
        vm.string(""), f"concat({TEXT}){TEXT}", box(vm, "I", 1)
    ),
    "no constructor has run on a java/lang/Error": lambda vm: vm.call(
        vm.new("java/lang/Error"), "getCause()Ljava/lang/Throwable;"
    ),
    "constructor of java/util/HashSet is run on a java/util/LinkedHashSet": lambda vm: vm.invoke(
        vm.load("java/util/HashSet").declared_method("<init>", Signature("()V")),
        [vm.new("java/util/LinkedHashSet")],
    ),
}


@pytest.mark.parametrize("message", MISUSES)
def test_a_misuse_is_named(message):
    with pytest.raises(ClassFormatError, match=f"misuses the Java library: .*{message}"):
        MISUSES[message](machine())


def test_a_bug_in_the_library_is_not_blamed_on_the_program():
    buggy = Builtin("Buggy", statics={"m()V": lambda vm: {}["key"]})
    library = LIBRARY._replace(classes=ChainMap({"Buggy": buggy}, LIBRARY.classes))
    with pytest.raises(KeyError):
        machine(library=library).call_static("Buggy", "m()V")


def pattern(vm, text, regex):
    return vm.call(vm.string(text), f"matches({TEXT})Z", regex)


def formatted(vm, template, *values):
    return vm.call(vm.string(template), erased(f"formatted([*){TEXT}"), objects(vm, *values))


def doubled(vm, times):
    """A list that prints as 2^times elements."""
    nested = list_of(vm)
    for _ in range(times):
        nested = list_of(vm, nested, nested)
    return nested


def big(vm, digits):
    return vm.construct("java/math/BigInteger", f"({TEXT})V", digits)


TOO_LARGE = {
    "repeat": lambda vm: vm.call(vm.string("ab"), f"repeat(I){TEXT}", MAX_INT),
    "replace": lambda vm: vm.call(
        vm.string("a" * 9999),
        f"replace(Ljava/lang/CharSequence;Ljava/lang/CharSequence;){TEXT}",
        "",
        "b" * 9999,
    ),
    "setLength": lambda vm: vm.call(
        vm.construct("java/lang/StringBuilder", "()V"), "setLength(I)V", MAX_INT
    ),
    "width": lambda vm: formatted(vm, "%999999999s", None),
    "precision": lambda vm: formatted(vm, "%.999999999f", box(vm, "D", 0.1)),
    "one text many times": lambda vm: vm.call(
        list_of(vm, *[vm.string("a" * 9999)] * 999), f"toString(){TEXT}"
    ),
    "copyOf": lambda vm: vm.call_static(
        "java/util/Arrays", "copyOf([II)[I", vm.array("[I", []), MAX_INT
    ),
    "nCopies": lambda vm: vm.call_static(
        "java/util/Collections", erased("nCopies(I*)*"), MAX_INT, None
    ),
    "table": lambda vm: vm.call(
        vm.construct("java/util/HashSet", "(I)V", MAX_INT), erased("add(*)Z"), None
    ),
}
TOO_LONG = {
    "backtracking": lambda vm: pattern(vm, "a" * 50, "(a*)*b"),
    "empty repeats": lambda vm: pattern(vm, "", "((){99999}){99999}"),
    "hash": lambda vm: vm.call(doubled(vm, 60), "hashCode()I"),
    "deepHashCode": lambda vm: vm.call_static(
        "java/util/Arrays",
        erased("deepHashCode([*)I"),
        reduce(lambda inner, _: objects(vm, inner, inner), range(60), objects(vm)),
    ),
    "equals": lambda vm: vm.call(doubled(vm, 60), erased("equals(*)Z"), doubled(vm, 60)),
    "modPow": lambda vm: vm.call(
        big(vm, "3"),
        "modPow(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;",
        *[big(vm, "7" * 2000)] * 2,
    ),
}
LACKING = {
    "java/lang/Thread": lambda vm: vm.load("java/lang/Thread"),
    "java/io/FileReader": lambda vm: vm.load("java/io/FileReader"),
    "java/lang/System.in": lambda vm: vm.get_static(
        "java/lang/System", "in", "Ljava/io/InputStream;"
    ),
    "stream": lambda vm: vm.call(list_of(vm), "stream()Ljava/util/stream/Stream;"),
    "AbstractMap.<init>": lambda vm: vm.construct("java/util/AbstractMap", "()V"),
    "regular expression": lambda vm: pattern(vm, "a", "[a-z&&b]"),
    "format %t": lambda vm: formatted(vm, "%tY", None),
    "more than 8 keys in one bucket": lambda vm: vm.call(
        vm.construct(
            "java/util/HashSet",
            "(Ljava/util/Collection;)V",
            list_of(vm, *(box(vm, "I", 256 * n) for n in range(12))),
        ),
        f"toString(){TEXT}",
    ),
}


@pytest.mark.parametrize("case", TOO_LARGE)
def test_large_result_is_out_of_memory(case):
    with pytest.raises(Fault) as raised:
        TOO_LARGE[case](machine())
    assert raised.value.class_name == "java/lang/OutOfMemoryError"


@pytest.mark.parametrize("case", TOO_LONG)
def test_long_work_spends_the_budget(case):
    with pytest.raises(BudgetSpent):
        TOO_LONG[case](machine())


@pytest.mark.parametrize("name", LACKING)
def test_what_is_lacking_fails_by_name(name):
    with pytest.raises(ExecutionError, match=f"lacks .*{name}"):
        LACKING[name](machine())
