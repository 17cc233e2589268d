"""Starts the commands. It imports next to nothing, as even loading can run out of memory."""

import gc
import os


def pack200() -> None:
    _start("pack200.cli")


def unpack200() -> None:
    _start("pack200.cli.jdk.unpack200")


def _start(module: str) -> None:
    gc.disable()  # loading modules and running the codec make many objects, and few garbage cycles
    try:
        __import__(module, fromlist=["main"]).main()
    except MemoryError:
        os.write(2, b"error: out of memory\n")
    except (ImportError, OSError, SystemError) as error:  # how Python's loaders say the same
        os.write(2, f"error: short of memory, or badly installed: {error!a}\n".encode())
    os._exit(1)


if __name__ == "__main__":
    pack200()
