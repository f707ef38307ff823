"""Runs a case with many survivors on at once, so that each can meet most cases that reach it.

A pool can only spare its mutants. One is caught only when the case fails with it alone.
"""

from __future__ import annotations

import bisect
from collections.abc import Sequence

from benchmarks.mutants import hunt, sites
from benchmarks.mutants.journal import SOUND, Journal
from benchmarks.mutants.rig import Rig
from verbcheck.language.model import Case

#: A mutant that has survived so many cases meets further ones only in a pool of at least that size.
ENOUGH, _WORTH_A_RUN = 100, 8


class Pools:
    def __init__(self, rig: Rig, journal: Journal) -> None:
        self._rig, self._journal = rig, journal

    def sweep(self, case: Case, mutants: Sequence[int]) -> None:
        """Until the case has caught or spared each of these that it reaches."""
        journal = self._journal
        left = [each for each in mutants if journal.is_due(each, case.id)]
        while left:
            # Those that have clashed equally often go together, which parts each from the one that it clashed with.
            level = min(journal.clashes[each] for each in left)
            pool = list({sites.site(each): each for each in left if journal.clashes[each] == level}.values())
            dear = len(pool) < _WORTH_A_RUN and all(len(journal.fate(each).tried) >= ENOUGH for each in pool)
            if not dear:
                self._try(case, pool)
            left = [each for each in left if journal.is_due(each, case.id) and not (dear and each in pool)]

    def _try(self, case: Case, pool: list[int]) -> None:
        rig, journal = self._rig, self._journal
        seconds = hunt.allowance(journal.reach[case.id])

        def fails(count: int) -> bool:
            return rig.run(case, pool[:count], seconds)["verdict"] not in SOUND

        if len(pool) > 1 and not (fails(len(pool)) and fails(len(pool))):
            # One that changed nothing was hidden by another, and waits for the next pool. If none did, none was hidden.
            changed = rig.reached()
            journal.add_spared(case.id, [each for each in pool if changed >> each & 1] or pool)
            return
        # Those that have survived least go first, since the search ends at the earliest that matters.
        pool.sort(key=lambda each: len(journal.fate(each).tried))
        rig.restore()
        suspect = pool[bisect.bisect_left(range(1, len(pool)), True, key=fails)]
        caught, seen = hunt.catches(rig, case, suspect, seconds)
        journal.add_trial(case.id, suspect, caught, seen, clashed=len(pool) > 1)
