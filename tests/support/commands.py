"""Runs our commands in a process of their own, and makes jars for them."""

import base64
import hashlib
import io
import subprocess
import sys
import warnings
import zipfile


def command_line(program, *arguments, setup=""):
    """What starts `pack200` or `unpack200`, after the Python statements in `setup`."""
    script = f"{setup}\nfrom pack200.__main__ import {program}\n{program}()"
    return [sys.executable, "-c", script, *map(str, arguments)]


def spawn(program, *arguments, setup="", **options):
    """Run a command to its end. Its output is bytes."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run(command_line(program, *arguments, setup=setup), timeout=60, **options)


def make_jar(entries, prefix=b"", comment=b""):
    """A jar written by `zipfile`, from a dictionary of names and contents."""
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(buffer, "w") as jar:
        jar.comment = comment
        for name, data in entries.items():
            jar.writestr(zipfile.ZipInfo(name, (2020, 1, 2, 3, 4, 6)), data, zipfile.ZIP_DEFLATED)
    return prefix + buffer.getvalue()


def tree(folder):
    """The bytes of each file under a folder, by its relative path."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def signed(files, unsigned=(), section="Name: {}\nSHA-256-Digest: {}\n\n"):
    """Laid out as `jarsigner` does, with a signature block that only a JVM would see through."""
    manifest = "Manifest-Version: 1.0\n\n"
    for name, data in files.items():
        digest = base64.b64encode(hashlib.sha256(data).digest()).decode()
        manifest += "" if name in unsigned else section.format(name, digest)
    front = {"MANIFEST.MF": manifest, "KEY.SF": manifest, "KEY.RSA": "block"}
    return make_jar({f"META-INF/{name}": text for name, text in front.items()} | files)
