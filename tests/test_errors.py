"""The family of errors, as the compiled modules extend it."""

import pkgutil
from importlib import import_module

import pack200


def family(error):
    return [error, *[each for child in error.__subclasses__() for each in family(child)]]


def test_no_error_is_a_native_class():
    for module in pkgutil.walk_packages(pack200.__path__, "pack200."):
        if "mypyc" not in module.name and not module.name.endswith("main"):
            import_module(module.name)
    errors = family(pack200.Pack200Error)
    assert "Misfit" in [each.__name__ for each in errors]
    assert [each for each in errors if each.__dictoffset__ != Exception.__dictoffset__] == []
