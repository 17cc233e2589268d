"""Feed damaged inputs to every parser, each under caps of 1 GiB and 5 s of CPU.

The same seed gives the same inputs, so two builds must print the same digests.
"""

import argparse
import hashlib
import signal
import sys
import time
import traceback
from pathlib import Path

from kit import caps

# The package is imported inside the functions, since atheris instruments it as it loads.
BATCH = 2000


def run_batch(batch):
    """In a worker: each input's verdict, and the CPU time taken."""
    from kit.fuzz_targets import mutant, verdict

    name, seed, numbers = batch
    caps.cap_memory()
    start = time.process_time()
    verdicts = []
    for number in numbers:
        inputs = mutant(name, f"{seed} {number}")
        signal.setitimer(signal.ITIMER_PROF, caps.SECONDS)  # kills even compiled code
        try:
            verdicts.append(verdict(name, *inputs))
        except Exception as fault:
            place = traceback.extract_tb(fault.__traceback__)[-1]
            verdicts.append(f"FAULT {fault!a:.200} at {Path(place.filename).name}:{place.lineno}")
    signal.setitimer(signal.ITIMER_PROF, 0)
    return verdicts, time.process_time() - start


def _verdicts(name, seed, count, workers):
    """By number. A batch that kills its worker is halved until one input is to blame."""
    from check.fuzz import run_batch  # under the name by which a worker can import it
    from pack200.system.workers import run_jobs

    found, seconds = {}, 0
    waiting = [range(count)[start : start + BATCH] for start in range(0, count, BATCH)]
    while waiting:
        batches, waiting = [(name, seed, numbers) for numbers in waiting], []
        for (_, _, numbers), result, error in run_jobs(run_batch, batches, workers):
            if error is None:
                found.update(zip(numbers, result[0], strict=True))
                seconds += result[1]
            elif len(numbers) > 1:
                waiting += [numbers[: len(numbers) // 2], numbers[len(numbers) // 2 :]]
            else:
                found[numbers[0]] = f"FAULT {error}"
    return [found[number] for number in range(count)], seconds


def mutate(options):
    from kit.fuzz_targets import TARGETS, mutant

    chosen = {name: TARGETS[name].share for name in options.targets or TARGETS}
    failed = False
    for name, share in chosen.items():
        count = -(-options.inputs * share // sum(chosen.values()))
        verdicts, seconds = _verdicts(name, options.seed, count, options.workers)
        faults = {line: number for number, line in enumerate(verdicts) if line.startswith("FAULT")}
        accepted = sum(line.startswith("accepted") for line in verdicts)
        digest = hashlib.sha256("\n".join(verdicts).encode()).hexdigest()[:16]
        counts = f"{count:9,} inputs {accepted:9,} accepted {len(faults):3} faults"
        print(f"{name:16}{counts} {seconds:6.1f} s  {digest}", flush=True)
        options.keep.mkdir(parents=True, exist_ok=True)
        (options.keep / f"{name}.txt").write_text("\n".join(verdicts) + "\n")
        for line, number in faults.items():
            path = options.keep / f"{name}-{options.seed}-{number}"
            path.write_bytes(mutant(name, f"{options.seed} {number}")[1])
            print(f"  {path}: {line}")
        failed |= bool(faults)
    return failed


def guide(options):
    """Let coverage of the interpreted package lead. libFuzzer ends the process itself."""
    import atheris

    with atheris.instrument_imports(include=["pack200"]):
        from kit.fuzz_targets import TARGETS, verdict

        [name] = options.targets
        seeds = TARGETS[name].seeds()[:256]
        for seed in seeds[:: len(seeds) // 8 + 1]:
            verdict(name, seed, seed)  # modules that load late must be instrumented too

    def run(data):
        """The first byte says which seed the rest stems from."""
        if data:
            verdict(name, seeds[data[0] % len(seeds)], data[1:])

    folder = options.keep / name
    folder.mkdir(parents=True, exist_ok=True)
    for place, seed in enumerate(seeds):
        (folder / f"seed-{place}").write_bytes(bytes([place]) + seed)
    flags = [f"-max_total_time={options.atheris}", f"-seed={options.seed + 1}"]
    flags += [f"-timeout={caps.SECONDS}", f"-rss_limit_mb={caps.MEMORY >> 20}"]
    atheris.Setup([sys.argv[0], *flags, f"-artifact_prefix={folder}-", str(folder)], run)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="of kit/fuzz_targets.py; default: all")
    parser.add_argument("--inputs", type=int, default=1_000_000, help="shared among the targets")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--atheris", type=int, metavar="SECONDS", help="use it on one target")
    parser.add_argument(
        "--keep", type=Path, default=Path(".cache/fuzz"), help="for verdicts and failing inputs"
    )
    options = parser.parse_args()
    if options.atheris and len(options.targets) != 1:
        parser.error("--atheris takes one target")
    return guide(options) if options.atheris else mutate(options)


if __name__ == "__main__":
    sys.exit(main())
