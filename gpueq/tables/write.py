"""Making a table: plan its parts, run those that the folder lacks, and write each as Parquet."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pyarrow as pa

from gpueq.backends.contract import DEFAULT_SEED, Backend
from gpueq.errors import warn
from gpueq.files.parquet import Provenance, parquet_writer
from gpueq.runs.estimate import Estimate
from gpueq.runs.outputs import FolderRun
from gpueq.runs.shards import Shard, run_shards
from gpueq.runs.workers import Workers
from gpueq.tables import boards, matchups, preflop, sklansky, streets, three_way
from gpueq.tables.parts import PART_NAMES, Part, part_name
from gpueq.tables.read import BulkTable, read_table
from gpueq.tables.request import TableRequest, table_request

PLANS: dict[str, Callable[[TableRequest], list[Part]]] = {
    "matchups": matchups.plan,
    "three-way": three_way.plan,
    "preflop": preflop.plan,
    "flop": streets.plan,
    "turn": streets.plan,
    "river": streets.plan,
    "boards": boards.plan,
    "sklansky": sklansky.plan,
}
CONVENTIONS = {
    "equity": "the mean share of the pot at showdown, a fraction; tied hands share equally",
    "weight": "how many real deals a row stands for",
    "board": "a set of cards, in the suits whose rank masks rise from clubs to spades",
    "histogram": "counts of runouts by river equity e, in bin min(floor(e * bins), bins - 1)",
    "ehs": "the mean of river equity over the runouts, each counted once",
    "places": "a digit for each hand's place at showdown; tied hands share the better place",
    "margin": "the half-width of a 95% interval; 0 for an exact figure",
    "sc_number": "small blinds behind after posting; stack_bb is big blinds before posting",
}

ENCODING = {
    # Dictionaries for the figures, and statistics, each cost as much time as all the rest of the
    # writing. The files are no larger without them, and the rows' order is no help to statistics.
    "use_dictionary": ["board", "hand", "vs", "hand1", "hand2", "hand3"],
    "write_statistics": False,
    # Neighbouring boards have much the same rows. Long pages let the compressor see that, so they
    # are a third smaller than Arrow's usual ones, and quicker to write.
    "max_rows_per_page": 1 << 17,
    "write_batch_size": 1 << 17,
}


def table(
    kind: str,
    output: str | os.PathLike[str],
    *,
    vs: str | Sequence[str] | None = None,
    ochs: bool = False,
    ochs_file: str | os.PathLike[str] | None = None,
    hero: str | None = None,
    hands: str | None = None,
    combos: bool = False,
    histogram: int | None = None,
    ehs: bool = False,
    opponents: int | None = None,
    margin: float | None = None,
    seed: int = DEFAULT_SEED,
    backend: str = "auto",
    threads: int | None = None,
    devices: Sequence[int] | None = None,
    scheduler: str | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> BulkTable:
    """Write a bulk table to the folder `output`, resuming it if it was begun, and open it.

    `kind` is `matchups`, `three-way`, `preflop`, `flop`, `turn`, `river`, `boards` or `sklansky`.

    `vs` is the opponent's range (a random hand if None), or several ranges for a set of columns
    each. In its place, `ochs` takes the eight clusters of Johanson and others, and `ochs_file` a
    file with a range on each line. `histogram` adds that many bins of river equity, and `ehs`
    adds its mean over the runouts.

    `combos` gives `matchups` a row for every two combos, `hands` limits `three-way` to some
    classes, and `hero` is the range whose equity `boards` holds. `preflop` has rows for up to
    `opponents`, and `margin` and `seed` govern those that are sampled.
    """
    request = table_request(
        kind, vs, ochs, ochs_file, hero, hands, combos, histogram, ehs, opponents, margin, seed
    )
    workers = Workers(backend, threads, devices, scheduler)
    parts, provenance = _plan(request)
    with FolderRun(Path(output), "table", provenance.request, [PART_NAMES], overwrite) as run:
        missing = _missing(parts, run)
        if missing and progress:
            print(f"{kind} table: {_estimate(parts, missing, workers)}", file=sys.stderr)
        run.require_space(round(sum(part.bytes for part in missing.values())))
        shards = [
            Shard(name, partial(_encode, part, provenance), part.cost)
            for name, part in missing.items()
        ]
        run_shards(shards, run.save_file, workers, f"{kind} table" if progress else None)
        run.finish()
        _warn_of_strays(run.output)
        return read_table(output)


def estimate_table(
    kind: str,
    output: str | os.PathLike[str] | None = None,
    *,
    vs: str | Sequence[str] | None = None,
    ochs: bool = False,
    ochs_file: str | os.PathLike[str] | None = None,
    hero: str | None = None,
    hands: str | None = None,
    combos: bool = False,
    histogram: int | None = None,
    ehs: bool = False,
    opponents: int | None = None,
    margin: float | None = None,
    seed: int = DEFAULT_SEED,
    backend: str = "auto",
    threads: int | None = None,
    overwrite: bool = False,
) -> Estimate:
    """The rows, bytes and time of `table` with these arguments. Nothing is written.

    With `output`, finished parts are left out of the time, and a conflict is refused as by `table`.
    """
    request = table_request(
        kind, vs, ochs, ochs_file, hero, hands, combos, histogram, ehs, opponents, margin, seed
    )
    workers = Workers(backend, threads)
    parts, provenance = _plan(request)
    if output is None:
        return _estimate(parts, parts, workers)
    run = FolderRun(Path(output), "table", provenance.request, [PART_NAMES], overwrite)
    run.check()
    return _estimate(parts, _missing(parts, run), workers)


def _plan(request: TableRequest) -> tuple[dict[str, Part], Provenance]:
    parts = {part_name(n): part for n, part in enumerate(PLANS[request.kind](request))}
    described = request.described() | {"parts": len(parts)}
    return parts, Provenance("table", described, [], request.seed, CONVENTIONS)


def _missing(parts: dict[str, Part], run: FolderRun) -> dict[str, Part]:
    return {name: part for name, part in parts.items() if not run.has_file(name)}


def _estimate(parts: dict[str, Part], missing: dict[str, Part], workers: Workers) -> Estimate:
    return Estimate(
        rows=sum(part.rows for part in parts.values()),
        bytes=round(sum(part.bytes for part in parts.values())),
        seconds=workers.seconds(sum(part.cost for part in missing.values())),
    )


def _encode(part: Part, provenance: Provenance, backend: Backend) -> bytes:
    """Encoding costs as much as counting, so the worker does it, and sends back only the file."""
    rows, sink = part.compute(backend), pa.BufferOutputStream()
    provenance = replace(provenance, backends=[backend.name])
    with parquet_writer(sink, rows.schema, provenance, **ENCODING) as writer:
        writer.write_table(rows)
    return bytes(sink.getvalue())


def _warn_of_strays(folder: Path) -> None:
    for path in sorted(folder.iterdir()):
        if not path.match(PART_NAMES) and not path.name.startswith((".", "_")):
            warn(f"{path} is no part of the table, and other tools will try to read it as one")
            return
