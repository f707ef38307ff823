"""Takes each case through the three stages on one pair: compile, run, judge."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from verbcheck.errors import UserError
from verbcheck.judge import verdict
from verbcheck.judge.closing import NO_CRASH, QUIET_LOG
from verbcheck.judge.deviations import Deviation, Identities
from verbcheck.judge.examine import examine
from verbcheck.judge.ledger import UNKNOWN_WR_ID
from verbcheck.judge.sheet import Sheet
from verbcheck.language import loader
from verbcheck.language.model import Case, Scenario
from verbcheck.program import capabilities, creation
from verbcheck.program.compiler import DEFAULT_PROVIDER, compile_case
from verbcheck.runner.player import Player
from verbcheck.runner.stage import Stage, Unprovided
from verbcheck.targets.agent import AgentError
from verbcheck.targets.host import Lacking, Withheld
from verbcheck.targets.pair import Pair
from verbcheck.trace import Device, Trace

#: After this many cases in a row could not reach the pair, the rest do not try.
RECONNECTS = 3
#: How often a case is played again because the link was too slow for it.
REPLAYS = 2

_NO_PROVIDER = ("libfabric", "the libfabric provider")
_NO_ROUTE = ("silence", "RETRY_EXC_ERR", "ETIMEDOUT", "EHOSTUNREACH", "ENETUNREACH", "ECONNREFUSED", "ECONNRESET")
_GREETING = """
title: The two ends can talk
matrix: {type: [RC, UD]}
qp: {type: $type}
server: {inbox: {mr: 128, access: [local_write]}}
client: {note: {mr: 64}}
steps:
  - server.post_recv: {local: inbox, as: message}
  - client.send: {local: note}
  - server.poll: message
"""


@dataclass
class Policy:
    deviations: list[Deviation] = field(default_factory=list)
    allow_hazards: bool = False
    patience: float = 1
    trace: bool = False
    #: A libfabric provider that the user named. Its absence is an error, where the default's is `unsupported`.
    provider: str | None = None
    require_kernel_log: bool = False
    #: Whether every case goes over the link, and has its packets judged.
    wire: bool = False
    #: Whether the cases are drawn ones. Each then stands alone, and ends at the first completion that does not come.
    drawn: bool = False
    #: Gives the case with this id, if it is one of the run's.
    selected: Callable[[str], Case | None] = lambda _: None


class Session:
    def __init__(self, pair: Pair, policy: Policy) -> None:
        self.pair = pair
        self._policy = policy
        self._stage = Stage(pair, policy.patience)
        self.identities: Identities = {}
        self.notes: list[str] = []
        self._failures: list[str] = []
        #: For each feature that is advertised and absent, the one case that fails for it.
        self._witnesses: dict[str, str] = {}
        self._started = 0.0

    def open(self) -> None:
        """Survey both ends, and prove with one exchange that they can talk: over RC, or else over UD."""
        identities = {peer: end.identity() for peer, end in self.pair.endpoints().items()}
        for greeting in loader.expand(Scenario("greeting", _GREETING, "greeting")):
            if capabilities.missing(greeting, self._stage.surveyed()):
                continue
            self._stage.require_link(greeting)
            trace, sheet, _ = self._try(greeting)
            if trace.error:
                raise UserError(f"{self.pair.spec.name} failed in its first exchange: {trace.error}")
            if not trace.lacking:
                _require_an_answer(sheet, identities, self._stage)
                self._stage.require_passage()
                if self._policy.wire:
                    self._require_capture(greeting)
                break
        self.identities = identities

    def _require_capture(self, greeting: Case) -> None:
        """A run that saw no packet must not read as one whose packets conform."""
        problem = f"--wire cannot see the packets of {self.pair.spec.name}"
        try:
            trace, sheet, _ = self._try(dataclasses.replace(greeting, wire=True))
        except Lacking as error:
            raise UserError(f"{problem}: it needs {error}") from None
        if not sheet.packets:
            raise UserError(f"{problem}: {trace.error or 'the link captured none of their first exchange'}")

    def run(self, case: Case) -> dict[str, Any]:
        """The case's entry in results.json, less what the plugin adds."""
        self._started = time.monotonic()
        result: dict[str, Any]
        try:
            if len(self._failures) >= RECONNECTS:
                raise UserError(self._failures[-1])
            if not self.identities:
                self.open()
            result = self._run(case)
            self._failures.clear()
        except Lacking as error:
            result = {"verdict": "unsupported", "reason": f"needs {error}", "findings": []}
        except Withheld as error:
            result = {"verdict": "not_run", "reason": str(error), "findings": []}
        except (UserError, AgentError) as error:
            result = {"verdict": "error", "reason": str(error), "findings": []}
            if not isinstance(error, Unprovided):
                self._failures += [str(error)] * isinstance(error, UserError)
                self.pair.reset()
        if printed := self._stage.printed():
            result["stderr"] = printed
        return {**result, "duration": round(time.monotonic() - self._started, 4)}

    def _run(self, case: Case) -> dict[str, Any]:
        policy, devices = self._policy, self._stage.surveyed()
        if lacking := capabilities.missing(case, devices):
            raise Lacking(lacking)
        if _is_hazard(case, devices) and not (self.pair.disposable or policy.allow_hazards):
            raise Withheld(f"a hazard, which --allow-hazards allows outside a guest: {case.hazard}")
        if case.fabric is not None and "provider" in self._stage.unprovided:
            raise Unprovided(self._stage.unprovided["provider"])
        case = dataclasses.replace(case, wire=True) if policy.wire else case
        trace, sheet, absent = self._try(case)
        if policy.provider and trace.lacking and trace.lacking.startswith(_NO_PROVIDER):
            trace.error = f"--fi-provider={policy.provider}: cannot find {trace.lacking}"
            self._stage.unprovided["provider"] = trace.error
        if absent and sheet.findings and not policy.drawn and (witness := self._witness(absent, case)) != case.id:
            trace.lacking = f"{absent}, which the device advertises and refuses; that is the finding of {witness}"
            del sheet.findings[next((n for n, each in enumerate(sheet.findings) if each.expected == "SUCCESS"), 0) :]
        candidates = [each for each in policy.deviations if each.covers(case.id) and each.applies(self.identities)]
        result = verdict.conclude(case, trace, sheet, candidates, self.identities)
        if policy.trace:
            lines = (each for each in trace.records if each.peer)
            result["trace"] = [f"{each.peer} {each.operation} {each.arguments} -> {each.result}" for each in lines]
        return result

    def _witness(self, feature: str, case: Case) -> str:
        """The run's case about that feature, if that meets the refusal too. Or else the first case that met it."""
        if feature not in self._witnesses:
            named, started = self._policy.selected(capabilities.witness(feature)), self._started
            if named and named.id != case.id and not capabilities.missing(named, self._stage.surveyed()):
                case = named if self._try(named)[2] == feature else case
            self._witnesses[feature], self._started = case.id, started
        return self._witnesses[feature]

    def _try(self, case: Case) -> tuple[Trace, Sheet, str | None]:
        """Also returns the advertised feature that the device refused, if it did."""
        lacks: set[tuple[str, str]] = set()
        # Where a crash is likely, or could not be provoked again, each step has its own turn.
        stepwise = bool(case.hazard) or not self.pair.disposable
        player, sheet = self._play(case, lacks, stepwise)
        while player.declined and player.declined not in lacks and not (sheet.findings or sheet.disasters):
            lacks.add(player.declined)
            if creation.absent_half(case, _without(player.trace.devices, lacks)):
                break
            player, sheet = self._play(case, lacks, stepwise)
        if player.trace.mishap and player.trace.mishap.vague and not stepwise:
            again = self._play(case, lacks, stepwise=True)
            player, sheet = again if again[0].trace.mishap else (player, sheet)
        self._take_notes(player.trace, sheet)
        return player.trace, sheet, player.absent

    def _play(
        self, case: Case, lacks: set[tuple[str, str]], stepwise: bool, replays: int = REPLAYS
    ) -> tuple[Player, Sheet]:
        policy = self._policy
        devices = _without(self._stage.ready(case), lacks)
        self._started = time.monotonic()
        provider = policy.provider or DEFAULT_PROVIDER
        program = compile_case(case, devices, policy.patience, provider, stepwise, halting=policy.drawn)
        player = Player(program, self._stage.send)
        broken = False
        try:
            player.play()
        except AgentError as error:
            self._stage.explain(player.trace, player.pending, error)
            broken = True
        self._stage.listen()
        sheet = examine(case, player.trace)
        late = self._stage.vouch(case, player.trace, sheet)
        if broken or sheet.tainted:
            self.pair.reset()
        elif late and replays:
            return self._play(case, lacks, stepwise, replays - 1)
        return player, sheet

    def _take_notes(self, trace: Trace, sheet: Sheet) -> None:
        for peer, cause in sheet.log_unreadable.items():
            problem = f"the kernel log of {self.pair.endpoints()[peer].target} cannot be read ({cause})"
            if self._policy.require_kernel_log:
                raise UserError(f"--require-kernel-log: {problem}. `sysctl kernel.dmesg_restrict=0` allows it")
            if (note := f"{problem}, so it was not checked") not in self.notes:
                self.notes.append(note)
        for record in trace.records:
            if "libfabric" in record.result:
                self.identities[record.peer]["libfabric"] = record.result["libfabric"]


def _without(devices: dict[str, Device], lacks: set[tuple[str, str]]) -> dict[str, Device]:
    if not lacks:
        return devices
    absent = {peer: frozenset(half for each, half in lacks if each == peer) for peer in devices}
    return {peer: dataclasses.replace(device, lacks=absent[peer]) for peer, device in devices.items()}


def _is_hazard(case: Case, devices: dict[str, Device]) -> bool:
    return case.hazard is not None and any(case.hazard.applies_to(each.driver) for each in devices.values())


def _require_an_answer(sheet: Sheet, identities: Identities, stage: Stage) -> None:
    # A wrong field is for the cases to report. With a wrong wr_id, the request seems to have had no answer.
    answered = any(each.observed == UNKNOWN_WR_ID for each in sheet.findings)
    unmet = [each for each in sheet.findings if each.expected == "SUCCESS" and each.step != "teardown"]
    crashes = [each for each in sheet.disasters if each.expected in (NO_CRASH, QUIET_LOG)]
    for finding in crashes + [each for each in unmet if not (answered and each.observed == "silence")]:
        ends = " and ".join(f"{each['target']} ({each['gid']})" for each in identities.values())
        printed = [f"{peer}'s stderr: {line}" for peer, lines in stage.printed().items() for line in lines[-20:]]
        detail = "".join(
            f"\n  {line}" for line in [text for _, text in finding.notes] + sheet.kernel_log[-40:] + printed
        )
        advice = "That points to the driver, its provider or the host, not to the network"
        if finding.observed in _NO_ROUTE or finding.step.endswith("connect"):
            advice = "Check the cable, the routes, the firewall (UDP 4791) and the choice of ?port= and ?gid="
        raise UserError(f"{ends} cannot talk: {finding.step} gave {finding.observed}. {advice}{detail}")
