"""What has been measured so far, kept on disk a line at a time so that a run can be stopped and taken up again."""

from __future__ import annotations

import collections
import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from verbcheck import cache
from verbcheck.language.model import Case

#: The verdicts of a case that has nothing against the driver.
SOUND = ("pass", "known", "fixed")


class Reach(NamedTuple):
    """Of one case, with no mutant on."""

    verdict: str
    seconds: float
    #: Bit N is set if mutant N would have changed its condition.
    mutants: int


@dataclass
class Fate:
    killer: str | None = None
    #: The cases that have run with the mutant and have not caught it.
    tried: set[str] = field(default_factory=set)


class Journal:
    """It is of one build of the module. What it has of other cases, or of a changed scenario, is left out."""

    def __init__(self, path: Path, cases: Iterable[Case]) -> None:
        self._path = path
        self._versions = {case.id: cache.digest(case.scenario.text)[:8] for case in cases}
        self.reach: dict[str, Reach] = {}
        self.fates: dict[int, Fate] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        #: How often each has failed in company and not alone, as two checks of one thing do.
        self.clashes: collections.Counter[int] = collections.Counter()
        self._read = 0
        path.touch()
        self.catch_up()
        # A run may have been killed in the middle of a line.
        os.truncate(path, self._read)

    def catch_up(self) -> None:
        """Several processes may be adding to it."""
        with self._path.open("rb") as file:
            file.seek(self._read)
            for line in (each for each in file.readlines() if each.endswith(b"\n")):
                self._read += len(line)
                self._take(json.loads(line))

    def _take(self, entry: dict[str, Any]) -> None:
        if self._versions.get(case := entry["case"]) != entry["version"]:
            return
        if "reach" in entry:
            self.reach[case] = Reach(entry["verdict"], entry["seconds"], int(entry["reach"], 16))
        elif "spared" in entry:
            for mutant in entry["spared"]:
                self.fates.setdefault(mutant, Fate()).tried.add(case)
        elif entry["caught"]:
            self.fates.setdefault(entry["mutant"], Fate()).killer = case
        else:
            self.fates.setdefault(entry["mutant"], Fate()).tried.add(case)
            self.clashes[entry["mutant"]] += entry.get("clashed", False)

    def _add(self, case: str, **members: Any) -> None:
        entry = {"case": case, "version": self._versions[case], **members}
        with self._path.open("ab", buffering=0) as file:
            file.write(json.dumps(entry).encode() + b"\n")
        self.catch_up()

    def add_reach(self, case: str, reach: Reach) -> None:
        self._add(case, verdict=reach.verdict, seconds=reach.seconds, reach=f"{reach.mutants:x}")

    def add_trial(self, case: str, mutant: int, caught: bool, seen: str, clashed: bool = False) -> None:
        self._add(case, mutant=mutant, caught=caught, seen=seen, clashed=clashed)

    def add_spared(self, case: str, mutants: list[int]) -> None:
        self._add(case, spared=mutants)

    def is_due(self, mutant: int, case: str) -> bool:
        reach, fate = self.reach[case], self.fate(mutant)
        return bool(reach.mutants >> mutant & 1) and reach.verdict in SOUND and not (fate.killer or case in fate.tried)

    def fate(self, mutant: int) -> Fate:
        return self.fates.get(mutant, Fate())

    def reaching(self, mutant: int) -> dict[str, Reach]:
        """A case that fails with no mutant on can catch none."""
        return {case: each for case, each in self.reach.items() if each.mutants >> mutant & 1 and each.verdict in SOUND}
