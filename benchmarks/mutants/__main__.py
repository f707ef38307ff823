"""Forces each condition of rxe true, false and off by one, and reruns the cases that reach it."""

from __future__ import annotations

import argparse
import collections
import functools
import os
import re
import sys
import time
import zlib
from collections.abc import Mapping
from pathlib import Path

from benchmarks.faults.seed import SERIES
from benchmarks.mutants import sites, survivors
from benchmarks.mutants.campaign import Campaign
from benchmarks.mutants.journal import Journal
from benchmarks.mutants.pools import ENOUGH
from benchmarks.mutants.sites import Mutant
from verbcheck import bundle, cache
from verbcheck.errors import UserError
from verbcheck.language import loader
from verbcheck.language.model import Case
from verbcheck.targets.vm import kernel, modules

say = functools.partial(print, flush=True)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.mutants", description=__doc__)
    parser.add_argument("-m", type=_pattern, default="", metavar="REGEX", help="only the mutants whose key it matches")
    parser.add_argument("-k", type=_pattern, default="", metavar="REGEX", help="only the cases whose id it matches")
    parser.add_argument("--sample", type=_count, metavar="N", help="only the first N mutants of a fixed random order")
    parser.add_argument("--record", type=_count, metavar="N", help="record only N cases of each scenario")
    parser.add_argument("--cases", type=_count, default=3, metavar="N", help="try N on each mutant alone")
    parser.add_argument("--no-pools", action="store_true", help="and leave out the rest of those that reach it")
    parser.add_argument("-n", type=_count, default=os.cpu_count(), help="guests at a time")
    parser.add_argument("--seconds", type=_count, metavar="N", help="stop after about that long; 0 only reports")
    parser.add_argument("--results", type=Path, default=Path("reports/mutants"), metavar="DIR", help="kept there")
    parser.add_argument("-v", action="store_true", help="list the classified survivors too")
    return parser.parse_args()


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text!r}")
    return int(text)


def _unrecorded(journal: Journal, cases: Mapping[str, Case], most: int | None) -> list[Case]:
    counts = collections.Counter(cases[name].scenario.path for name in journal.reach)
    due = set()
    for name in sorted(cases.keys() - journal.reach.keys(), key=lambda name: (zlib.crc32(name.encode()), name)):
        counts[cases[name].scenario.path] += 1
        if most is None or counts[cases[name].scenario.path] <= most:
            due.add(name)
    return [case for name, case in cases.items() if name in due]


def state(journal: Journal, mutant: Mutant, most: int) -> str:
    """A survivor has met `most` cases, or all that reach it."""
    fate, reaching = journal.fate(mutant.number), journal.reaching(mutant.number)
    if fate.killer:
        return "caught"
    if reaching:
        return "survived" if len(fate.tried) >= min(most, len(reaching)) else "pending"
    forced_true = mutant.number - sites.KINDS.index(mutant.kind)
    return "unchanged" if journal.reaching(forced_true) or journal.reaching(forced_true + 1) else "unreached"


def _report(journal: Journal, chosen: list[Mutant], options: argparse.Namespace) -> int:
    excuses, states = (
        survivors.read(),
        {each: state(journal, each, options.cases if options.no_pools else ENOUGH) for each in chosen},
    )
    counts = collections.Counter(states.values())
    classes: collections.Counter[str] = collections.Counter()
    for each in sorted(chosen, key=lambda each: each.number):
        excuse = excuses.get(each.key)
        if states[each] == "caught" and excuse:
            say(f"caught by {journal.fate(each.number).killer}, yet in {survivors.PATH.name}: {each.key}")
        elif states[each] not in ("caught", "pending"):
            classes[excuse.kind if excuse else "unclassified"] += 1
            if options.v or not excuse:
                tried = f"{len(journal.fate(each.number).tried)} of {len(journal.reaching(each.number))} cases"
                say(f"{states[each]} ({tried}), line {each.line} of {each.key}", *excuse or (), sep=" ; ")
    changed = counts["caught"] + counts["survived"]
    for text, part, whole in (
        ("caught, of those whose condition a case evaluates", counts["caught"], changed + counts["unchanged"]),
        ("caught, of those that change their condition in a case", counts["caught"], changed),
        ("in a condition that no case evaluates", counts["unreached"], len(chosen)),
    ):
        say(f"{text}: {part} of {whole} ({part / max(whole, 1):.1%})")
    say("not caught:", ", ".join(f"{count} {name}" for name, count in classes.most_common()) or "none")
    if survived := [each.number for each in chosen if states[each] == "survived"]:
        met = sum(len(journal.fate(each).tried) for each in survived)
        due = sum(len(journal.reaching(each)) for each in survived)
        say(f"the survivors have met {met / due:.0%} of the cases that reach them")
    if counts["pending"]:
        say(f"incomplete: {counts['pending']} mutants have yet to run")
    return int(bool(counts["pending"] or classes["unclassified"]))


def main() -> int:
    options = _options()
    end = time.monotonic() + (float("inf") if options.seconds is None else options.seconds)
    survivors.read()
    bundled = loader.load([bundle.SCENARIOS])
    cases = {case.id: case for case in bundled if case.fabric is None and options.k.search(case.id)}
    series = kernel.find(SERIES, say)
    sources, every = sites.instrument(modules.sources_in(series.driver_source("rxe")))
    shuffled = sorted(every, key=lambda each: zlib.crc32(each.key.encode()))
    chosen = [each for each in shuffled[: options.sample] if options.m.search(each.key)]
    if not (chosen and cases):
        raise UserError(f"that selects no {'case' if chosen else 'mutant'}")
    say(f"{len(chosen)} of {len(every)} mutants of {series.release}, and {len(cases)} cases")
    module = modules.build(series, "rdma_rxe", sources, say)
    try:
        journal = Journal(options.results / f"{cache.digest(series.key, sources)[:12]}.jsonl", cases.values())
    except (OSError, ValueError, KeyError) as error:
        raise UserError(f"cannot use the results in {options.results}: {error}") from None
    campaign = Campaign(module, journal, cases, max(options.n, 1), end)
    campaign.record(_unrecorded(journal, cases, options.record))
    say(f"the reach of {len(journal.reach)} cases is recorded")
    if unrecorded := _unrecorded(journal, cases, options.record):
        say(f"incomplete: that of {len(unrecorded)} more has yet to be")
        return 1
    campaign.try_alone(chosen, every, options.cases)
    if not options.no_pools:
        campaign.try_in_pools(chosen)
    return _report(journal, chosen, options)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
