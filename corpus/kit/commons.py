"""Holds our archives to the JDK's, as Commons Compress unpacks them."""

from typing import NamedTuple

import pack200
from kit.reference_tools import JDK11, TOOLS, commons_class_path


class Outcome(NamedTuple):
    compared: bool
    """False if the JDK made no archive of the jar, or none that Commons Compress reads."""
    faults: list[str]


def compare(jars, options, scratch):
    """An `Outcome` for each jar. `options` names the `PackOptions` of each of our archives."""
    jobs = []
    for place, jar in enumerate(jars):
        folder = scratch / str(place)
        folder.mkdir()
        jobs.append(("jdk-pack", jar, folder / "jdk.pack"))
        for name, chosen in options.items():
            # Of a jar that is only wrapped, an unpacker would make a mere copy.
            if not pack200.pack(jar, folder / f"{name}.pack", chosen).version:
                pack200.pack(jar, folder / f"{name}.pack", chosen._replace(exact=False))
        for name in ("jdk", *options):
            jobs.append(("commons-unpack", folder / f"{name}.pack", folder / f"{name}.jar"))
    answers = run_batch(jobs, scratch)
    return [_judge(jar, scratch / str(place), options, answers) for place, jar in enumerate(jars)]


def run_batch(jobs, scratch):
    """By the output's path, `ok` or what was thrown."""
    listed = scratch / "jobs.txt"
    listed.write_text("".join("\t".join(map(str, job)) + "\n" for job in jobs), "utf-8")
    command = ["-cp", commons_class_path(), TOOLS / "Batch.java", listed]
    lines = JDK11.run("java", *command, timeout=60 * len(jobs)).stdout.splitlines()
    return {output: line for (_, _, output), line in zip(jobs, lines, strict=True)}


def _judge(jar, folder, names, answers):
    theirs = folder / "jdk.jar"
    if (answers[folder / "jdk.pack"], answers[theirs]) != ("ok", "ok"):
        return Outcome(False, [])
    faults = []
    for name in names:
        ours = folder / f"{name}.jar"
        if answers[ours] != "ok":
            faults.append(f"{name}: {answers[ours]}")
        # Some classes come out wrong from any archive, so ours may match either jar.
        elif wrong := _differences(jar, ours) & _differences(theirs, ours):
            faults.append(f"{name}: {len(wrong)} differences, such as {min(wrong)}")
    return Outcome(True, faults)


def _differences(old, new):
    return {each.heading for each in pack200.diff(old, new).differences}
