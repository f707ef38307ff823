"""Runs a mutant's cases, the likeliest killers first, until one catches it."""

from __future__ import annotations

import collections
import itertools
from collections.abc import Collection, Iterator, Mapping

from benchmarks.mutants.journal import SOUND, Fate, Journal, Reach
from benchmarks.mutants.rig import Result, Rig, extras
from verbcheck.language.model import Case

#: A busy machine can cause these, so the case must fail a second time.
_LATE = ("silence", "a hang", "RETRY_EXC_ERR")
#: Of a mutant's neighbours' killers, so many go first.
_PROVEN = 4


def order(reaching: Mapping[str, Reach], proven: collections.Counter[str]) -> Iterator[str]:
    """Those that caught its neighbours, and then each time the case that adds most for its time to what has run."""
    left, seen = dict(sorted(reaching.items())), 0
    scenarios: collections.Counter[str] = collections.Counter()
    first = [case for case, _ in proven.most_common() if case in left][:_PROVEN]

    def worth(case: str) -> float:
        novelty = (left[case].mutants & ~seen).bit_count()
        # Any case will do for most mutants, so the first is just the quickest.
        return (1 + novelty * bool(seen)) / (left[case].seconds + 0.05) / (1 + scenarios[case.partition("-")[0]]) ** 2

    while left:
        case = first.pop(0) if first else max(left, key=worth)
        seen |= left.pop(case).mutants
        scenarios[case.partition("-")[0]] += 1
        yield case


def allowance(reach: Reach) -> float:
    """The seconds after which a case is given up."""
    return 20 + 10 * reach.seconds


def _seen(result: Result) -> str:
    return ", ".join(f"{each['step']}: {each['observed']}" for each in result["findings"][:2]) or result["verdict"]


def catches(rig: Rig, case: Case, mutant: int, seconds: float) -> tuple[bool, str]:
    """Whether it fails with the mutant on and not with it off, and what was seen."""
    result = rig.run(case, [mutant], seconds)
    if result["verdict"] != "fail":
        return False, result["verdict"]
    if rig.run(case, [], seconds)["verdict"] not in SOUND:
        # The mutant may have done lasting harm, or one before it. Start both runs from a fresh guest.
        rig.restore()
        if rig.run(case, [], seconds)["verdict"] not in SOUND:
            return False, "fails with no mutant"
    elif not any(each["observed"] in _LATE for each in result["findings"][:1]):
        return True, _seen(result)
    again = rig.run(case, [mutant], seconds)
    return again["verdict"] == "fail", _seen(again)


def hunt(
    rig: Rig, journal: Journal, cases: Mapping[str, Case], mutant: int, neighbours: Collection[int], most: int
) -> None:
    """Until a case has caught it, or `most` have been tried."""
    fate = journal.fates.setdefault(mutant, Fate())
    if fate.killer:
        return
    proven = collections.Counter(killer for each in neighbours if (killer := journal.fate(each).killer))
    reaching = journal.reaching(mutant)
    # Most first tries break the guest, and a restored one takes seconds to get its link or its kernel peer again.
    plain = {name: each for name, each in reaching.items() if not any(extras(cases[name]))}
    likeliest = itertools.chain(itertools.islice(order(plain, proven), 1), order(reaching, proven))
    untried = (case for case in likeliest if case not in fate.tried)
    for case in itertools.islice(untried, max(most - len(fate.tried & reaching.keys()), 0)):
        caught, seen = catches(rig, cases[case], mutant, allowance(reaching[case]))
        journal.add_trial(case, mutant, caught, seen)
        if caught:
            return
