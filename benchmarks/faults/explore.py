"""Measures how soon `verbcheck explore` finds each fault of a list, and how far it shrinks it.

One seed draws the same sequences whatever the fault. So they are played once, with every fault on that has not been
found yet. When one fails, it is played again with fewer, until one fault is left that it fails with. Then, with that
fault alone, it is confirmed and shrunk as in any run.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import gc
import json
import statistics
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.faults import flags, seed
from benchmarks.faults.flags import Flags
from verbcheck import bundle
from verbcheck.errors import UserError
from verbcheck.explore.drafts import Draft
from verbcheck.explore.drawing import Drawer
from verbcheck.explore.explorer import Explorer, Finding, Tally
from verbcheck.explore.moves import Move
from verbcheck.explore.trials import Trial, Trials
from verbcheck.judge import deviations
from verbcheck.language.model import Case
from verbcheck.session import Policy, Session

GOAL = 0.9

say = functools.partial(print, flush=True)


class _Switched(Trials):
    """Keeps these faults on, through every reset of the guest."""

    def __init__(self, session: Session, policy: Policy, guest: Flags) -> None:
        self.faults: Sequence[int] = ()
        self._guest = guest
        super().__init__(session, policy)

    def run(self, draft: Draft, case: Case) -> Trial:
        self._guest.set(self.faults)
        return super().run(draft, case)


class _Quiet:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, name: str) -> str:
        return str(self._folder / f"{name}.yaml")

    def played(self) -> None: ...

    def confirmed(self, finding: Finding) -> None: ...

    def shrunk(self, finding: Finding | None) -> None: ...

    def unconfirmed(self, trial: Trial, number: int) -> None: ...


def _failure(trials: _Switched, moves: list[Move], number: int, faults: Sequence[int]) -> Trial | None:
    trials.faults = faults
    trial = trials.play(moves, f"sequence{number}", hurried=True)
    return trial if trial and trial.verdict == "fail" else None


def _hunt(trials: _Switched, state: dict[str, Any], options: argparse.Namespace) -> Iterator[None]:
    """Brings `state` up to date after each sequence."""
    for number, (_, moves) in enumerate(Drawer(options.seed, trials.offer, trials.steering), 1):
        left = [each for each in options.numbers if str(each) not in state["found"]]
        if not left or state["seconds"] >= options.seconds:
            return
        while number > state["sequences"]:
            started = _cpu()
            failure = _failure(trials, moves, number, left)
            if failure is None:
                state["seconds"] += _cpu() - started
                break
            # The last move that it reached is most often enough, and is far quicker.
            tests = (
                functools.partial(_failure, trials, each, number) for each in (failure.reached[-1:], failure.reached)
            )
            blamed = next(filter(None, (flags.culprit(each, left) for each in tests)), None)
            found = blamed and _shrink(trials, *blamed, number, options)
            if not (blamed and found):
                state["unexplained"].append([number, failure.result["findings"][0]])
                break
            state["found"][str(blamed[0])] = {"seconds": round(state["seconds"], 1), "sequence": number, **found}
            say(blamed[0], state["found"][str(blamed[0])])
            left.remove(blamed[0])
            yield
            if not left:
                break
        state["sequences"] = max(number, state["sequences"])
        yield


def _cpu() -> float:
    """Of this process and its guest. Unlike the clock, it does not count the turns of other programs."""
    tasks = Path("/proc/self/task").glob("*/children")
    threads = (
        each for task in tasks for pid in task.read_text().split() for each in Path(f"/proc/{pid}/task").iterdir()
    )
    return time.process_time() + sum(int((each / "schedstat").read_text().split()[0]) for each in threads) / 1e9


def _shrink(trials: _Switched, fault: int, trial: Trial, number: int, options: argparse.Namespace) -> dict[str, Any]:
    trials.faults, tally = [fault], Tally()
    if not options.shrinking:
        reruns = (trials.play(trial.reached, f"sequence{number}") for _ in range(3))
        return {"steps": None} if any(each and each.verdict == "fail" for each in reruns) else {}
    folder = options.folder / str(fault) / "found"
    Explorer(trials, options.seed, _Quiet(folder), tally, time.monotonic(), options.shrinking).investigate(
        trial, number
    )
    for finding in tally.findings:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{finding.name}.yaml").write_text(finding.trial.case.scenario.text)
        trials.faults = ()
        sound = trials.run(finding.trial.draft, finding.trial.case).verdict == "pass"
        return {"name": finding.name, "steps": finding.steps, "fails_alone": finding.alone, "passes_without": sound}
    return {}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults.explore", description=__doc__)
    parser.add_argument("numbers", nargs="*", type=int, help="only these faults")
    parser.add_argument("--list", choices=seed.lists(), required=True)
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time, in sequences that pass")
    parser.add_argument(
        "--shrinking", type=float, default=60, metavar="SECONDS", help="for each fault; 0 only confirms"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--folder", type=Path, required=True, help="for the scenarios; a run that stopped goes on there"
    )
    return parser.parse_args()


def main() -> int:
    options = _options()
    faults = seed.read(options.list)
    options.numbers = options.numbers or [each.number for each in faults]
    journal = options.folder / f"seed{options.seed}.json"
    journal.parent.mkdir(parents=True, exist_ok=True)
    state = {"seconds": 0, "sequences": 0, "found": {}, "unexplained": []}
    state = json.loads(journal.read_text()) if journal.exists() else state
    policy = Policy(deviations.load([bundle.DEVIATIONS]))
    with contextlib.closing(Flags(faults, say)) as guest:
        session = Session(guest.pair, policy)
        session.open()
        trials = _Switched(session, policy, guest)
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)
        for _ in _hunt(trials, state, options):
            journal.write_text(json.dumps(state))
    return _report(state, [each for each in faults if each.number in options.numbers])


def _report(state: dict[str, Any], faults: list[seed.Fault]) -> int:
    found = {each.number: state["found"][str(each.number)] for each in faults if str(each.number) in state["found"]}
    for fault in faults:
        how = found.get(fault.number)
        how = f"{how['seconds']:5.0f} s, {how['steps'] or '?':>2} steps" if how else "SURVIVED"
        say(f"{fault.number:3} {fault.name:<80} {how}")
    say(f"found {len(found)} of {len(faults)}, in {state['sequences']} sequences and {state['seconds']:.0f} s")
    for name in ("seconds", "steps"):
        if values := [each[name] for each in found.values() if each[name] is not None]:
            say(f"{name}: median {statistics.median(values):g} and most {max(values):g}, of {len(values)}")
    say(f"{len(state['unexplained'])} failures could be laid to no one fault")
    return int(len(found) < GOAL * len(faults))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except UserError as error:
        sys.exit(str(error))
