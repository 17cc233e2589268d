"""Record what HotSpot prints for assembled programs, and what `unpack200` makes of odd segments."""

import json
import tempfile
from pathlib import Path

from kit import assembled, hand_built
from kit.reference_tools import JDK11


def record(module, answer):
    answers = {name: answer(name) for name in module.CASES}
    module.RECORD.write_text(json.dumps(answers, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    record(assembled, assembled.hotspot_output)
    with tempfile.TemporaryDirectory() as folder:
        record(hand_built, lambda name: hand_built.stock_digest(JDK11, name, Path(folder)))
