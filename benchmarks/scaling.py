"""Whole commands: starting, a second thread, memory, and growth at ten times the size.

`python -m benchmarks.scaling` prints the part on starting alone, and writes nothing.
"""

import compileall
import random
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gpueq
from benchmarks.measuring import GPUEQ, A, B, C, run_gpueq, run_python, seconds, table
from gpueq.cards.deck import CARD_NAMES

USAGE = "Time", "CPU time", "Peak memory"
ICM_SPOT = "12,7,25,4,18,9,31,15,10 --bb-ante 1 --payouts 50,30,20"
YARDSTICK = "import numpy, typer, rich.console"
YARDSTICKS_ALLOWED = {
    "--version": 1.6,
    "--help": 1.6,
    "range 22+,AJs+": 1.6,
    "icm 50,30,20 --payouts 65,35": 1.6,
    "odds --pot 40 --bet 20 --equity 30%": 1.6,
    "equity AhKh QsQd": 3,
    "equity AhKh QsQd --board Th9h2c": 3,
    "show PACK --players 3 --stack 10 --seat BTN": 3,
    "advise 12,7,25 --seat BB --facing BTN --hand AJo": 6,
}


def flop_jobs(path: Path, rows: int) -> Path:
    rng = random.Random(rows)
    with path.open("w") as file:
        print("player1,player2,board", file=file)
        for _ in range(rows):
            print("{}{},{}{},{}{}{}".format(*rng.sample(CARD_NAMES, 7)), file=file)
    return path


def yardstick_rows(scratch: Path) -> Iterator[list[str]]:
    # As pip does when it installs. With PYTHONDONTWRITEBYTECODE, a clone would have no bytecode.
    for package in ("gpueq", "cli"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    pack = scratch / "pack"
    run_gpueq("charts", "--players", "2,3", "--stacks", "8:12", "-o", pack)
    for command, most in YARDSTICKS_ALLOWED.items():
        words = [pack if word == "PACK" else word for word in command.split()]
        # In turns, so that a busy spell slows both alike. The best try has a warm cache.
        tries = [(run_python("-c", YARDSTICK), run_gpueq(*words)) for _ in range(5)]
        yardstick, taken = (min(each.seconds for each in own) for own in zip(*tries, strict=True))
        yield [f"`{command}`", f"{taken:.2f} s", f"{taken / yardstick:.1f}", f"{most:g}"]


def cold_rows(scratch: Path) -> Iterator[list[str]]:
    for command in (
        "charts --players 2 --stacks 1:20:0.5",
        "charts --players 2,6 --stacks 5:15 --bb-ante 1",
        "equity AhKh QsQd",
    ):
        cache = Path(tempfile.mkdtemp(dir=scratch))
        for state in ("empty", "warm"):
            output = ["-o", tempfile.mkdtemp(dir=scratch)] if "charts" in command else []
            usage = run_gpueq(*command.split(), *output, "--backend", "numba", cache=cache)
            yield [f"`{command}`", state, *usage.cells()]


def starting() -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        return [
            "## Starting",
            f'A yardstick is the time of `python -c "{YARDSTICK}"` in the same run.',
            table(["Warm command", "Time", "Yardsticks", "At most"], yardstick_rows(scratch)),
            "With an empty cache, the time includes compiling the kernels. These use Numba.",
            table(["Command", "Cache", *USAGE], cold_rows(scratch)),
        ]


def growth_rows(scratch: Path) -> Iterator[list[str]]:
    small, large = (flop_jobs(scratch / f"{rows}.csv", rows) for rows in (100_000, 1_000_000))
    for name, *arguments in (
        ("nine-handed, 2 depths", "charts --players 9 --stacks 7,14"),
        ("nine-handed, 20 depths", "charts --players 9 --stacks 1:20"),
        ("heads-up, 100 depths", "charts --players 2 --stacks 0.2:20:0.2"),
        ("heads-up, 1,000 depths", "charts --players 2 --stacks 0.02:20:0.02"),
        ("six-handed at 10 bb", "charts --players 6 --stacks 10"),
        (
            "the same at 0.1 mbb",
            "charts --players 6 --stacks 10 --tolerance-mbb 0.1",
        ),
        ("batch, 100,000 flop jobs", "batch", small),
        ("batch, 1,000,000 flop jobs", "batch", large),
        ("the default pack", "charts"),
    ):
        output = Path(tempfile.mkdtemp(dir=scratch), "out")
        usage = run_gpueq(*arguments[0].split(), *arguments[1:], "-o", output, "--backend", "numba")
        yield [name, *usage.cells()]


def thread_rows() -> Iterator[list[str]]:
    for name, call in {
        "exact preflop, A v B, ten calls": lambda **on: [
            gpueq.equity([A, B], **on) for _ in range(10)
        ],
        "sampled, A v B v C": lambda **on: gpueq.equity([A, B, C], margin=1e-4, **on),
    }.items():
        one, two = (seconds(lambda t=t, c=call: c(threads=t, backend="numba")) for t in (1, 2))
        yield [name, f"{one:.1f} s", f"{two:.1f} s", f"{one / two:.2f}x"]


def other_rows(scratch: Path) -> Iterator[list[str]]:
    # In turns, so that a busy spell of the machine slows both alike.
    depth, wall = 0.0, {1: 0.0, 2: 0.0}
    for depths in ("1:20:2", "2:20:2"):
        for threads in wall:
            start = time.process_time()
            wall[threads] += seconds(
                partial(gpueq.charts, 9, depths, threads=threads, backend="numba")
            )
            depth += (time.process_time() - start) / 20 * (threads == 1)
    gain = wall[1] / wall[2]
    yield ["nine-handed, 1 to 20 bb, two threads against one", f"{gain:.2f}x"]
    yield ["a nine-handed depth, mean of 1 to 20 bb", f"{depth:.1f} CPU s"]
    icm = run_gpueq("solve", *ICM_SPOT.split(), "--threads", 1, "--backend", "numba").cpu_seconds
    yield [f"`solve {ICM_SPOT}`", f"{icm:.1f} CPU s, {icm / depth:.1f} depths"]
    for text in ("TT+", "88+,AK"):
        taken = seconds(lambda text=text: gpueq.equity([text] * 10, backend="numba"))
        yield [f"equity of ten times `{text}`", f"{taken:.1f} s"]
    # A background job ignores Ctrl-C, and would pass that on to its children.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(
        [*GPUEQ, "charts", "-o", scratch / "stopped"], stderr=subprocess.DEVNULL
    ) as run:
        time.sleep(6)
        run.send_signal(signal.SIGINT)
        taken = seconds(run.wait)
    assert run.returncode == 130
    yield ["Ctrl-C during `charts`", f"{taken:.2f} s"]


def report() -> list[str]:
    gpueq.charts([2, 3], 10, tolerance_mbb=100, backend="numba")  # Compile what the commands need.
    for ranges, board in (([A, B, C], ""), (["AhKh", "QsQd"], "2c3c4d"), ([A, B], "")):
        gpueq.equity(ranges, board, backend="numba")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        return [
            *starting(),
            "## Growth",
            table(["Command", *USAGE], growth_rows(scratch)),
            "## A second thread",
            table(["Job", "One thread", "Two", "Gain"], thread_rows()),
            "## Other figures",
            table(["What", "Measured"], other_rows(scratch)),
        ]


if __name__ == "__main__":
    print(*starting(), sep="\n\n")
