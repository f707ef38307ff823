"""The three rounds of a run. Each is shared among several guests, since a broken driver mostly makes a case wait."""

from __future__ import annotations

import collections
import contextlib
import multiprocessing
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from benchmarks.mutants import hunt
from benchmarks.mutants.journal import Journal, Reach
from benchmarks.mutants.pools import Pools
from benchmarks.mutants.rig import Rig
from benchmarks.mutants.sites import Mutant
from verbcheck.errors import UserError
from verbcheck.language.model import Case

T = TypeVar("T")

#: The share of the usual deadlines that a mutant gets.
_PATIENCE = 0.2


@dataclass
class Campaign:
    module: Path
    journal: Journal
    cases: Mapping[str, Case]
    guests: int
    #: When to stop, by the monotonic clock.
    end: float

    def record(self, cases: Sequence[Case]) -> None:
        def work(rig: Rig, taken: Iterator[Case]) -> None:
            for case in taken:
                result, reached = rig.record(case)
                if result["verdict"] in ("fail", "error"):
                    result, reached = rig.record(case)
                if result["verdict"] in ("fail", "error"):
                    print(f"{case.id} is left out: with no mutant its verdict is {result['verdict']}", flush=True)
                self.journal.add_reach(case.id, Reach(result["verdict"], result["duration"], reached))

        self._share(work, cases, patience=1)

    def try_alone(self, chosen: Sequence[Mutant], every: Sequence[Mutant], most: int) -> None:
        def work(rig: Rig, taken: Iterator[Mutant]) -> None:
            for mutant in taken:
                neighbours = [each.number for each in every if each.function == mutant.function]
                hunt.hunt(rig, self.journal, self.cases, mutant.number, neighbours, most)

        self._share(work, chosen, _PATIENCE)

    def try_in_pools(self, chosen: Sequence[Mutant]) -> None:
        def work(rig: Rig, taken: Iterator[str]) -> None:
            pools = Pools(rig, self.journal)
            for name in taken:
                pools.sweep(self.cases[name], [each.number for each in chosen])

        self._share(work, list(hunt.order(self.journal.reach, collections.Counter())), _PATIENCE)

    def _share(self, work: Callable[[Rig, Iterator[T]], None], items: Sequence[T], patience: float) -> None:
        context = multiprocessing.get_context("fork")
        counter = context.Value("i", 0)

        def taken() -> Iterator[T]:
            while time.monotonic() < self.end:
                with counter.get_lock():
                    index, counter.value = counter.value, counter.value + 1
                if index >= len(items):
                    return
                self.journal.catch_up()
                yield items[index]

        def run() -> None:
            try:
                with contextlib.closing(Rig(self.module, patience)) as rig:
                    work(rig, taken())
            except UserError as error:
                sys.exit(str(error))

        workers = [context.Process(target=run) for _ in range(min(self.guests, len(items)))]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        self.journal.catch_up()
