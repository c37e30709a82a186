"""On a GPU: every kernel against the CPU's answers, the aims for an H100, and NVIDIA's sanitizers.

It runs from a plain checkout, with no network. Jobs run in a process that is replaced when one
fails or hangs, since a CUDA error spoils the rest of a process's work. The page is saved again
after every result, and the whole run ends within its minutes.
"""

import argparse
import multiprocessing
import sys
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from multiprocessing.connection import Connection
from pathlib import Path

from benchmarks.gpu_jobs import JOBS, Job, Result
from benchmarks.measuring import RESULTS, page, table
from gpueq.files.atomic import atomic_write
from tests.gpu.double import emulated_gpu

MINUTES = 7.5  # which leaves half a minute of eight for starting and stopping
JOB_SECONDS = 100  # so that a job that hangs leaves time for most of the others
EMULATOR_BUILDS = RESULTS.parent / ".pytest_cache" / "d" / "emulator"  # shared with the tests
FAILED = "**failed**"


class Worker:
    """A process that runs one job at a time, and sends each result as it comes."""

    def __init__(self, emulate: bool) -> None:
        processes = multiprocessing.get_context("spawn")
        self._pipe, far_end = processes.Pipe()
        self._process = processes.Process(target=_serve, args=(far_end, emulate), daemon=True)
        self._process.start()
        far_end.close()

    def results(self, job: Job, seconds: float) -> Iterator[Result]:
        """Raises ChildProcessError if the job fails, or is still running after `seconds`."""
        end = time.monotonic() + seconds
        try:
            self._pipe.send((job, seconds))
            while self._pipe.poll(max(0, end - time.monotonic())):
                message = self._pipe.recv()
                if message is None:
                    return
                if isinstance(message, str):
                    raise ChildProcessError(message)
                yield message
        except (EOFError, ConnectionError):
            self._process.join()
            raise ChildProcessError(f"it ended with status {self._process.exitcode}") from None
        raise ChildProcessError(f"it was still running after {seconds:.0f} s")

    def close(self) -> None:
        self._process.kill()


def _serve(pipe: Connection, emulate: bool) -> None:
    with emulated_gpu(EMULATOR_BUILDS) if emulate else nullcontext():
        while True:
            job, seconds = pipe.recv()
            try:
                for result in job(emulate, seconds):
                    pipe.send(result)
            except Exception as error:
                traceback.print_exc()
                pipe.send(" ".join(f"{type(error).__name__}: {error}".split())[:400])
            else:
                pipe.send(None)


def run(jobs: Mapping[str, Job], output: Path, seconds: float, emulate: bool) -> bool:
    """Run the jobs in order, and return whether all of them came to a good end."""
    end, rows, worker = time.monotonic() + seconds, [], Worker(emulate)
    command = "python -m benchmarks.gpu" + (" --emulate" if emulate else "")
    note = "A rehearsal on the emulator, whose times mean nothing." if emulate else METHOD

    def save(job: str, result: Result) -> None:
        rows.append([job, result.measure, result.figure.replace("|", "/")])
        print(*rows[-1], sep=": ", flush=True)
        text = page("The GPU", command, [note, table(["Job", "Measure", "Result"], rows)])
        with atomic_write(output) as draft:
            draft.write_text(text, "utf-8")

    try:
        for name, job in jobs.items():
            if (left := end - time.monotonic()) <= 0:
                save(name, Result(FAILED, "no time was left for it"))
                continue
            try:
                for result in worker.results(job, min(left, JOB_SECONDS)):
                    save(name, result)
            except ChildProcessError as error:
                save(name, Result(FAILED, str(error)))
                worker.close()
                worker = Worker(emulate)
    finally:
        worker.close()
    return all(measure != FAILED for _, measure, _ in rows)


METHOD = (
    "Times are of whole calls, copies included, after compilation. The CPU's are Numba's, on every "
    "core of the same machine. The aims are for an H100."
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu", description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"any of {', '.join(JOBS)}; all if none is named")
    parser.add_argument("-o", "--output", type=Path, help="the page; results/gpu.md by default")
    parser.add_argument("--minutes", type=float, default=MINUTES, help="the limit for the run")
    parser.add_argument("--emulate", action="store_true", help="rehearse at tiny sizes, on the CPU")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"there is no job {min(unknown)!r}")
    if options.emulate and not options.output:
        parser.error("a rehearsal is no result: name its page with --output")
    output = options.output or RESULTS / "gpu.md"
    output.parent.mkdir(parents=True, exist_ok=True)
    jobs = {name: JOBS[name] for name in options.jobs or JOBS}
    sys.exit(0 if run(jobs, output, 60 * options.minutes, options.emulate) else 1)


if __name__ == "__main__":
    main()
