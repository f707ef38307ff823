"""Runs the suite against each fault until a case fails, and lists the survivors."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import functools
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.faults import seed
from benchmarks.faults.seed import Fault
from verbcheck import bundle
from verbcheck.errors import UserError
from verbcheck.judge import deviations
from verbcheck.language import loader
from verbcheck.language.model import Case
from verbcheck.session import Policy, Session
from verbcheck.targets import spec
from verbcheck.targets.host import HostOptions
from verbcheck.targets.pair import Pair
from verbcheck.targets.vm import kernel

GOAL = 0.95


@functools.cache
def _cases() -> list[Case]:
    return [case for case in loader.load([bundle.SCENARIOS]) if case.fabric is None]


def _session(module: Path, fault: Fault, number: int) -> Session:
    driver = seed.MODULES[fault.module].driver
    target = spec.parse(f"vm:{driver}?kernel={fault.series}")
    options = HostOptions(vm_modules=(f"{module},fault={number}",))
    return Session(
        Pair(spec.PairSpec(driver, target, target), options),
        Policy(deviations.load([bundle.DEVIATIONS]), wire=fault.wire),
    )


def _require_hidden(pair: Pair, fault: Fault, case: Case) -> None:
    """A fault of the wire's list must get past the case that caught it, once nothing looks at the packets."""
    blind = dataclasses.replace(case, steps=[step for step in case.steps if step.verb != "sent"])
    verdict = Session(pair, Policy(deviations.load([bundle.DEVIATIONS]))).run(blind)["verdict"]
    if verdict not in ("pass", "known"):
        raise UserError(f"`{fault.name}` does not show only on the wire: without --wire, {case.id} gives `{verdict}`")


def first_failure(module: Path, fault: Fault, number: int, cases: list[Case]) -> str | None:
    """The id of the first case that fails, with the bundled deviations in force."""
    session = _session(module, fault, number)
    with contextlib.closing(session.pair):
        try:
            session.open()
        except UserError as error:
            if fault.wire or ("cannot talk" not in str(error) and "first exchange" not in str(error)):
                raise
            return "the first exchange"
        for case in cases:
            result = session.run(case)
            if result["verdict"] == "error":
                raise UserError(f"fault {number}, {case.id}: {result['reason']}")
            if result["verdict"] == "fail":
                if fault.wire and number:
                    _require_hidden(session.pair, fault, case)
                return case.id
    return None


def catch(module: Path, hinted_only: bool, fault: Fault) -> str | None:
    hinted = [case for start in fault.first for case in _cases() if case.id.startswith(start)]
    rest = [] if hinted_only else [case for case in _cases() if not case.id.startswith(fault.first)]
    return first_failure(module, fault, fault.number, hinted + rest)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="run only these faults")
    parser.add_argument("--list", choices=seed.lists(), help="default: all that name cases, or with numbers the first")
    parser.add_argument("-n", type=int, default=os.cpu_count(), help="guests at a time")
    parser.add_argument("--hinted-only", action="store_true", help="give up after the cases that the list names")
    options = parser.parse_args()
    say = functools.partial(print, flush=True)
    # `together` is far quicker for a list that names no cases.
    hinted = [name for name in seed.lists() if seed.read(name)[0].first]
    names = [options.list or seed.FIRST_LIST] if options.list or options.numbers else hinted
    # Here, so that a mistake in a scenario is reported as one, and the workers inherit the cases.
    _cases()
    faults, survivors = [], []
    for name in names:
        every = seed.read(name)
        module = seed.build(kernel.find(every[0].series, say), every, say)
        chosen = [fault for fault in every if fault.number in options.numbers or not options.numbers]
        if not chosen:
            raise UserError(f"{name} has faults 1 to {len(every)}")
        faults += chosen
        say(name)
        catchers = set()
        with ProcessPoolExecutor(options.n) as pool:
            for fault, found in zip(chosen, pool.map(functools.partial(catch, module, options.hinted_only), chosen)):
                say(f"{fault.number:3} {fault.name:<62} {found or 'SURVIVED'}")
                survivors += [] if found else [fault]
                catchers.add(found)
        # A case that fails without the fault too has caught nothing.
        if found := first_failure(module, every[0], 0, [case for case in _cases() if case.id in catchers]):
            raise UserError(f"{found} fails with no fault")
    share = 1 - len(survivors) / len(faults)
    say(f"caught {len(faults) - len(survivors)} of {len(faults)} ({share:.1%})")
    for fault in survivors:
        say(f"survivor {fault.number} of {fault.series}/{fault.module}: {fault.name} ({fault.file}, {fault.function})")
    return int(share < GOAL)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
