"""Solving many spots as one run: planned, in shards, resumable, and written as a pack."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from gpueq.backends.contract import Backend
from gpueq.cards.combos import CLASSES
from gpueq.errors import InputError
from gpueq.files.parquet import Provenance, find_provenance, parquet_writer
from gpueq.preflop.game.decisions import Decisions
from gpueq.preflop.game.problem import Problem
from gpueq.preflop.game.rules import FIRST_RULES, LATER_RULES, raise_rules_of, rules_of
from gpueq.preflop.game.spot import Calls, Spot
from gpueq.preflop.packs.actions import (
    ACTIONS,
    CONVENTIONS_WITH_RAISES,
    SUMMARY_WITH_RAISES,
    lengthened,
    tree_rows,
)
from gpueq.preflop.packs.migration import current_shard
from gpueq.preflop.packs.misses import warn_of_misses
from gpueq.preflop.packs.pack import KIND, STRATEGY_FILE, SUMMARY_FILE, Pack, read_pack
from gpueq.preflop.packs.rows import (
    CONVENTIONS,
    STRATEGY,
    SUMMARY,
    numbered,
    solution_rows,
)
from gpueq.preflop.packs.spots_file import MOST_SPOTS
from gpueq.preflop.solvers.batching import batched
from gpueq.preflop.solvers.choice import is_exact, problem_of, solving_cost
from gpueq.preflop.solvers.exploits import solve_exploits
from gpueq.preflop.solvers.future import looking_cost
from gpueq.preflop.solvers.head_start import head_start
from gpueq.preflop.solvers.options import SolverOptions
from gpueq.preflop.solvers.raises import size_of, solve_with_raises
from gpueq.runs.estimate import Estimate, size_text
from gpueq.runs.outputs import FolderRun, held_request
from gpueq.runs.shards import Shard, run_shards
from gpueq.runs.workers import Workers
from gpueq.text import counted

VALUES_FILE = "values.parquet"  # beside the pack of a whole tournament
_HEADS_UP_AT_ONCE = 256


class _Layout(NamedTuple):
    summary: pa.Schema
    strategy: pa.Schema
    conventions: dict[str, str]
    bytes_a_row: int  # in the pack and in its shard together

    @property
    def encoding(self) -> dict[str, Any]:
        """A dictionary pays only for text. Numbers compress as well without one, and sooner."""
        return {"use_dictionary": [each.name for each in self.strategy if each.type == pa.string()]}


_PUSH_FOLD = _Layout(SUMMARY, STRATEGY, CONVENTIONS, 36)
_WITH_RAISES = _Layout(SUMMARY_WITH_RAISES, ACTIONS, CONVENTIONS_WITH_RAISES, 26)


class _Group(NamedTuple):
    """Neighbouring spots that are kept together in one of a run's files, for a later request."""

    first: int  # the first one's number in the pack
    spots: list[Spot]
    key: str
    cost: float
    problems: Sequence[Problem]  # if the spots have been made into them already

    @property
    def players(self) -> int:
        return self.spots[0].players


@dataclass(frozen=True)
class ChartRun:
    spots: Sequence[Spot]
    options: SolverOptions
    workers: Workers
    output: Path | None = None
    overwrite: bool = False
    tournament: str | None = None  # in words, the whole tournament whose states the spots are
    problems: Sequence[Problem] = ()  # those states, with its values to look ahead to

    def __post_init__(self) -> None:
        check_spot_count(len(self.spots))
        for spot in self.spots:
            # Every strategy would be an equilibrium, and the chart would show the first guess.
            if spot.nothing_at_stake:
                raise InputError(f"every player gets the same prize, so no play matters: {spot}")

    def estimate(self) -> Estimate:
        """Refuses what `run` would refuse, and writes nothing."""
        groups = self._groups
        if self.output:
            self._refuse_other_calls(self.output)
            folder = self.folder_run(self.output)
            folder.check()
            self._refuse_to_drop_spots(self.output)
            groups = [group for group in groups if not folder.has_shard(group.key)]
        if self.workers.scheduler is None and self.workers.backend != "auto":
            self.workers.local_backend()
        sizes = [size_of(spot) for spot in self.spots if spot.raises]
        pushed = sum(
            int(Decisions.of(spot).decides.sum()) for spot in self.spots if not spot.raises
        )
        rows = CLASSES * (sum(size.actions for size in sizes) + pushed * (2 if sizes else 1))
        seconds, trees = self.workers.seconds(sum(group.cost for group in groups)), ""
        if sizes:
            decisions = counted(pushed + sum(size.decisions for size in sizes), "decision")
            memory = size_text(max(size.memory for size in sizes))
            trees = f"{decisions}, up to {memory} of memory a thread"
        return Estimate(rows, 20_000 + rows * self._layout.bytes_a_row, seconds, trees)

    def run(self, progress: bool = False) -> Pack:
        if self.output is None:
            pack = self._run_in_memory(progress)
        else:
            self._refuse_other_calls(self.output)
            with self.folder_run(self.output) as run:
                self.write_into(run, progress)
                run.finish()
                pack = read_pack(self.output)
        warn_of_misses(pack, self.options)
        return pack

    def _run_in_memory(self, progress: bool) -> Pack:
        solved: dict[str, list[pa.Table]] = {}
        provenance = self._provenance(self._solve(self._groups, solved.__setitem__, progress))
        sink, layout = pa.BufferOutputStream(), self._layout
        with parquet_writer(sink, layout.strategy, provenance, **layout.encoding) as writer:
            summary = self._gather(solved.__getitem__, writer)
        return Pack(summary, sink.getvalue(), provenance)

    def write_into(self, run: FolderRun, progress: bool) -> Provenance:
        """Solve the spots that the run lacks, and write the pack's two files."""
        size = self.estimate().bytes
        missing = [group for group in self._groups if not run.has_shard(group.key)]
        run.require_space(size if missing else 0)
        self._solve(missing, run.save_shard, progress)
        backends = set(self.saved_summary(run)["backend"].to_pylist())
        provenance, layout = self._provenance(sorted(backends)), self._layout
        if not all(run.has_file(name, self._request) for name in (SUMMARY_FILE, STRATEGY_FILE)):
            with run.writer(
                STRATEGY_FILE, layout.strategy, provenance, **layout.encoding
            ) as writer:
                summary = self._gather(run.load_shard, writer)
            with run.writer(SUMMARY_FILE, layout.summary, provenance) as writer:
                writer.write_table(summary)
        return provenance

    def saved_summary(self, run: FolderRun) -> pa.Table:
        """The pack's summary, from a run that has all of its spots."""
        return pa.concat_tables(self._rows(group, run.load_shard)[0] for group in self._groups)

    def _rows(self, group: _Group, load: Callable[[str], list[pa.Table]]) -> list[pa.Table]:
        """A group's summary and strategy, as the pack has them."""
        tables = current_shard(*load(group.key))
        if self._layout is _WITH_RAISES and not group.spots[0].raises:
            tables = lengthened(*tables, group.spots)
        return [numbered(table, group.first, group.spots) for table in tables]

    def _solve(
        self, groups: list[_Group], save: Callable[[str, list[pa.Table]], None], progress: bool
    ) -> list[str]:
        """Solve the groups in batches, and save each by its key. Returns the backends' names."""
        distinct = list({group.key: group for group in groups}.values())
        shards = [
            Shard(batch[0].key, partial(_solve, batch, self.options), sum(g.cost for g in batch))
            for batch in batched(distinct, self.workers)
        ]

        def save_each(_: str, solved: dict[str, list[pa.Table]]) -> None:
            for key, tables in solved.items():
                save(key, tables)

        with head_start((group.spots[0] for group in distinct), self.options, self.workers):
            return run_shards(shards, save_each, self.workers, "solving" if progress else None)

    def _gather(self, load: Callable[[str], list[pa.Table]], writer: pq.ParquetWriter) -> pa.Table:
        """Write the strategy a shard at a time, and return the summary."""
        summaries = []
        for group in self._groups:
            summary, strategy = self._rows(group, load)
            summaries.append(summary)
            if len(strategy):
                writer.write_table(strategy)
        return pa.concat_tables(summaries).combine_chunks()

    def folder_run(self, output: Path) -> FolderRun:
        names = [SUMMARY_FILE, STRATEGY_FILE, *([VALUES_FILE] if self.tournament else [])]
        return FolderRun(output, KIND, self._stored_options, names, self.overwrite)

    def _refuse_other_calls(self, output: Path) -> None:
        held = None if self.overwrite else held_request(output, KIND, SUMMARY_FILE)
        if held is not None and held.get("calls") != _stored_calls(self.spots):
            raise InputError(
                f"{output} was solved with --calls {held.get('calls') or Calls.ALL_IN}, and keeps "
                "that rule: choose another output, or replace it with --overwrite"
            )

    def _refuse_to_drop_spots(self, output: Path) -> None:
        held = find_provenance(output / SUMMARY_FILE)
        if held and not self.overwrite:
            asked = {spot["key"] for spot in self._request["spots"]}
            if dropped := [spot for spot in held.request["spots"] if spot["key"] not in asked]:
                raise InputError(
                    f"{output} holds spots that this request would drop, such as "
                    f"{dropped[0]['spot']}: choose another output, or replace it with --overwrite"
                )

    def _provenance(self, backends: list[str]) -> Provenance:
        conventions = self._layout.conventions
        return Provenance(KIND, self._request, backends, self.options.seed, conventions)

    @cached_property
    def _layout(self) -> _Layout:
        return _WITH_RAISES if any(spot.raises for spot in self.spots) else _PUSH_FOLD

    @property
    def _stored_options(self) -> dict[str, Any]:
        spots = {"tournament": self.tournament, "calls": _stored_calls(self.spots)}
        return self.options.stored() | spots

    @cached_property
    def _request(self) -> dict[str, Any]:
        spots = [
            {
                "spot": f"{spot}{', locked' * spot.is_locked}",
                "name": spot.name,
                "key": _key([spot]),
            }
            for spot in self.spots
        ]
        return self._stored_options | {"spots": spots}

    @cached_property
    def _groups(self) -> list[_Group]:
        groups = []
        for first, spots in _grouped(self.spots):
            problems = self.problems[first - 1 : first - 1 + len(spots)]
            groups.append(_Group(first, spots, _key(spots), sum(map(self._cost, spots)), problems))
        return groups

    def _cost(self, spot: Spot) -> float:
        solves = 2 if spot.is_locked else 1  # The equilibrium is solved too.
        return solves * solving_cost(spot, self.options) + (
            0 if self.problems else looking_cost(spot)
        )


def check_spot_count(spots: int) -> None:
    if not 1 <= spots <= MOST_SPOTS:
        raise InputError(f"a request has 1 to {MOST_SPOTS:,} spots, and this one has {spots:,}")


def with_stored_calls(
    rules: Mapping[str, Any], output: str | PathLike[str] | None, overwrite: bool
) -> dict[str, Any]:
    """A request's rules. If it carries a folder's run on, it keeps that run's rule for calls."""
    held = None if output is None or overwrite else held_request(Path(output), KIND, SUMMARY_FILE)
    if held is None or rules.get("calls") or held.get("calls") == Calls.AUTO:
        return dict(rules)
    return {**rules, "calls": Calls.ALL_IN}


def _stored_calls(spots: Sequence[Spot]) -> str | None:
    """Null stands for all in, which was the only rule until format 3."""
    return Calls.AUTO.value if any(spot.calls == Calls.AUTO for spot in spots) else None


def _grouped(spots: Sequence[Spot]) -> Iterator[tuple[int, list[Spot]]]:
    first, group = 1, [spots[0]]
    for spot in spots[1:]:
        if not (is_exact(spot) and is_exact(group[0]) and len(group) < _HEADS_UP_AT_ONCE):
            yield first, group
            first, group = first + len(group), []
        group.append(spot)
    yield first, group


def _key(spots: list[Spot]) -> str:
    return hashlib.sha256(repr(list(map(_identity, spots))).encode()).hexdigest()[:20]


def _identity(spot: Spot) -> list[object]:
    """All of a spot but its name. Shards of format 1 are named by this list, up to the locks."""
    first = [spot.stacks, *(getattr(spot, name) for name in FIRST_RULES), "", spot.locks]
    rules = rules_of(spot) | {"calls": _stored_calls([spot])}
    later = [(name, rules[name]) for name in LATER_RULES if rules[name] is not None]
    return [*first, *later, *spot.scales, *raise_rules_of(spot).items(), *spot.play_locks]


def _solve(
    groups: list[_Group], options: SolverOptions, backend: Backend
) -> dict[str, list[pa.Table]]:
    """Each group's summary and strategy, by its key."""
    raising = [group for group in groups if group.spots[0].raises]  # Each is one spot.
    trees = solve_with_raises([group.spots[0] for group in raising], options, backend)
    return _solve_push_fold([g for g in groups if not g.spots[0].raises], options, backend) | {
        group.key: list(tree_rows(solution, backend.name, options.tolerance_mbb))
        for group, solution in zip(raising, trees, strict=True)
    }


def _solve_push_fold(
    groups: list[_Group], options: SolverOptions, backend: Backend
) -> dict[str, list[pa.Table]]:
    problems: list[Problem] = []
    for group in groups:
        problems += group.problems or [problem_of(spot, backend) for spot in group.spots]
    solutions, tables = iter(solve_exploits(problems, options, backend)), {}
    for group in groups:
        rows = [
            solution_rows(solution, exploits, number, backend.name, options.tolerance_mbb)
            for number, (solution, exploits) in enumerate(islice(solutions, len(group.spots)))
        ]
        parts = zip(*rows, strict=True)
        tables[group.key] = [pa.concat_tables(part).combine_chunks() for part in parts]
    return tables
