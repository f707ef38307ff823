"""One guest with the switchable module. It stays up from mutant to mutant, and is restored after a crash or a hang."""

from __future__ import annotations

import contextlib
import signal
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.faults.seed import SERIES
from benchmarks.mutants import sites
from verbcheck import bundle
from verbcheck.errors import UserError
from verbcheck.judge import deviations
from verbcheck.language.model import PEERS, Case
from verbcheck.session import Policy, Session
from verbcheck.targets import spec
from verbcheck.targets.agent import AgentError
from verbcheck.targets.host import HostOptions, Lacking
from verbcheck.targets.pair import Pair

Result = dict[str, Any]

_PARAMETER = "/sys/module/rdma_rxe/parameters/mutants"


class Extras(NamedTuple):
    """What a guest must add for a case."""

    link: bool
    network: str | None
    kernel_peer: bool


def extras(case: Case) -> Extras:
    return Extras(case.uses_link, case.network, any(case.backend(peer) == "kernel" for peer in PEERS))


class _Overdue(BaseException):
    """Not an Exception, so that the session lets it through."""


@contextlib.contextmanager
def _within(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise _Overdue

    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


class Rig:
    def __init__(self, module: Path, patience: float) -> None:
        target = spec.parse(f"vm:rxe?kernel={SERIES}")
        self._pair = Pair(spec.PairSpec("rxe", target, target), HostOptions(vm_modules=(str(module),)))
        self._host = self._pair.hosts["server"]
        self._policy = Policy(deviations.load([bundle.DEVIATIONS]), patience=patience)
        self._session = Session(self._pair, self._policy)
        #: That of the guest that was last switched, and what has been set up there.
        self._generation = -1
        self._ready: set[tuple[object, ...]] = set()

    def close(self) -> None:
        self._pair.close()

    def restore(self) -> None:
        self._pair.reset()

    def record(self, case: Case) -> tuple[Result, int]:
        """With no mutant on. Also returns those that it reaches, which a crash loses."""
        self._prepare(case)
        self._switch(())
        return self._session.run(case), self.reached()

    def reached(self) -> int:
        """The mutants that changed their condition in the last run, or would have. A crash loses them."""
        if self._generation != self._host.generation:
            return 0
        argv = ["cat", _PARAMETER]
        try:
            return sites.reached(self._host.agent("system").require("ask the module", "run", argv=argv)["output"])
        except (AgentError, UserError):
            # Mutants that leak wear a guest out.
            self.restore()
            return 0

    def run(self, case: Case, mutants: Collection[int], seconds: float) -> Result:
        """The case is given up after `seconds`."""
        # Like a drawn one, it ends at the first completion that does not come, unless a deviation needs the rest.
        known = (each for each in self._policy.deviations if not each.needs_capture or case.captured)
        self._policy.drawn = not any(each.covers(case.id) for each in known)
        try:
            self._prepare(case)
            self._switch(mutants)
        except (AgentError, UserError):
            # The mutant before has left the guest broken.
            self.restore()
            self._prepare(case)
            self._switch(mutants)
        try:
            with _within(seconds):
                return self._session.run(case)
        except _Overdue:
            self.restore()
            return {"verdict": "overdue", "findings": []}

    def _prepare(self, case: Case) -> None:
        """Devices and modules are added with no mutant on."""
        way = (self._host.generation, *extras(case))
        if way in self._ready:
            return
        self._switch(())
        if not self._session.identities:
            self._session.open()
        with contextlib.suppress(Lacking):
            self._pair.endpoints(case.uses_link, case.network)
        if extras(case).kernel_peer:
            self._host.provide_kernel_peer()
        self._ready.add(way)

    def _switch(self, mutants: Collection[int]) -> None:
        """It also clears the record of what was reached."""
        system = self._host.agent("system")
        system.call("ping", 5)
        system.put(_PARAMETER, sites.switches(mutants))
        self._generation = self._host.generation
