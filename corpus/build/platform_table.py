"""Writes the verifier's table of platform classes, from the class files of JDK 8 and JDK 25.

The table holds the public classes of the exported packages, and their superclasses. Where the
two JDKs differ it takes the more lenient fact, so code that is valid on either passes.
"""

import gzip
import re
import zipfile
from pathlib import Path
from typing import NamedTuple

from kit import reference_tools as tools
from pack200.classfile import reader as acc
from pack200.verifier.platform import NO_SUPERCLASS, TABLE_PATH

JDK8_PACKAGES = re.compile(rb"(?:javax?|org/(?:ietf|omg|w3c|xml))/")
JDK8_JARS = ("rt.jar", "jce.jar", "jsse.jar")
CLASS_FLAGS = acc.ACC_PUBLIC | acc.ACC_INTERFACE | acc.ACC_FINAL
MEMBER_FLAGS = acc.ACC_PUBLIC | acc.ACC_PROTECTED | acc.ACC_STATIC | acc.ACC_FINAL


class Facts(NamedTuple):
    flags: int
    superclass: bytes
    members: dict


def read_jars(jars):
    classes = {}
    for jar in jars:
        with zipfile.ZipFile(jar) as archive:
            for name in archive.namelist():
                if name.endswith(".class") and name != "module-info.class":
                    file = acc.ClassFile(archive.read(name))
                    classes[file.name()] = facts(file)
    return classes


def facts(file):
    text = file.pool.utf8
    members = {
        (text(member.name_index), text(member.descriptor_index)): member.flags
        for member in file.fields + file.methods
    }
    superclass = file.pool.class_name(file.super_index) if file.super_index else NO_SUPERCLASS
    return Facts(file.flags, superclass, members)


def exported_packages():
    modules = [jar.stem for jar in tools.module_jars()]
    listings = [tools.JDK25.run("java", "--describe-module", name, check=False) for name in modules]
    packages = re.findall(r"^exports (\S+)$", "".join(each.stdout for each in listings), re.M)
    return {package.replace(".", "/").encode() for package in packages}


def lineage(classes, name):
    while name in classes:
        yield name
        name = classes[name].superclass


def public_classes(classes, is_exported):
    """With their superclasses, public or not."""
    return {
        ancestor: classes[ancestor]
        for name, each in classes.items()
        if each.flags & acc.ACC_PUBLIC and is_exported(name)
        for ancestor in lineage(classes, name)
    }


def lenient(old, new):
    """Final or protected only if it is so in both. A member that only one has is neither."""
    members = {key: flags & old.members.get(key, 0) for key, flags in new.members.items()}
    return Facts(
        old.flags & new.flags | (old.flags | new.flags) & acc.ACC_PUBLIC, new.superclass, members
    )


def matters(classes, name, key, flags):
    """Whether a member is protected, hides one that is, or is a method nobody may override."""
    if classes[name].flags & acc.ACC_FINAL:
        return False
    if flags & MEMBER_FLAGS == acc.ACC_PUBLIC | acc.ACC_FINAL and key[1].startswith(b"("):
        return True
    holders = lineage(classes, name)
    return any(classes[each].members.get(key, 0) & acc.ACC_PROTECTED for each in holders)


def line(classes, name):
    flags, superclass, members = classes[name]
    words = [name, b"%x" % (flags & CLASS_FLAGS), superclass]
    for key, access in sorted(members.items()):
        if matters(classes, name, key, access):
            words += [b"%x" % (access & MEMBER_FLAGS), *key]
    return b" ".join(words) + b"\n"


def main():
    exported = exported_packages()
    old = read_jars(tools.find(f"jdk8/jre/lib/{jar}") for jar in JDK8_JARS)
    new = read_jars(tools.module_jars())
    classes = public_classes(old, JDK8_PACKAGES.match)
    for name, each in public_classes(
        new, lambda name: name.rpartition(b"/")[0] in exported
    ).items():
        classes[name] = lenient(old[name], each) if name in old else each
    for name in sorted(classes.keys() & old.keys()):
        if lost := set(lineage(old, name)) - set(lineage(classes, name)):
            print(f"{name.decode()} no longer extends {b', '.join(sorted(lost)).decode()}")
    table = gzip.compress(b"".join(line(classes, name) for name in sorted(classes)), mtime=0)
    Path(TABLE_PATH).write_bytes(table)
    print(f"{len(classes)} classes, {len(table)} bytes")


if __name__ == "__main__":
    main()
