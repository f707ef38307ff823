"""Measures which faults of a list the whole suite catches, in one pass and with no hint of where to look.

Each case runs with every fault on that has not been caught. When it fails, it runs again with fewer, until one is left.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import re
import sys
from collections.abc import Sequence

from benchmarks.faults import flags, seed
from benchmarks.faults.flags import Flags
from verbcheck import bundle
from verbcheck.errors import UserError
from verbcheck.judge import deviations
from verbcheck.language import loader
from verbcheck.language.model import Case
from verbcheck.session import Policy, Session

GOAL = 0.8

say = functools.partial(print, flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults.together", description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="only these faults")
    parser.add_argument("--list", choices=seed.lists(), required=True)
    parser.add_argument("-k", type=re.compile, default="", metavar="REGEX", help="only the cases whose id it matches")
    options = parser.parse_args()
    faults = seed.read(options.list)
    chosen = {each.number: each for each in faults if each.number in options.numbers or not options.numbers}
    left = list(chosen)
    if not chosen:
        raise UserError(f"{options.list} has faults 1 to {len(faults)}")
    cases = [each for each in loader.load([bundle.SCENARIOS]) if each.fabric is None and options.k.search(each.id)]
    with contextlib.closing(Flags(faults, say)) as guest:
        session = Session(guest.pair, Policy(deviations.load([bundle.DEVIATIONS])))
        session.open()

        def fails(case: Case, numbers: Sequence[int]) -> bool:
            guest.set(numbers)
            return bool(session.run(case)["verdict"] == "fail")

        for case in cases:
            while left and fails(case, left) and (blamed := flags.culprit(functools.partial(fails, case), left)):
                left.remove(number := blamed[0])
                say(f"{number:3} {chosen[number].name:<80} {case.id}")
    for number in left:
        say(f"{number:3} {chosen[number].name:<80} SURVIVED")
    say(f"caught {len(chosen) - len(left)} of {len(chosen)}")
    return int(len(chosen) - len(left) < GOAL * len(chosen))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
