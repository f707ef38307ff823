"""Plays sequences on one pair, through the session that plays scenarios."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from verbcheck import bundle
from verbcheck.explore import drafts, rules, steering
from verbcheck.explore.drafts import Draft
from verbcheck.explore.moves import BLOCKS, Move, Traits, View
from verbcheck.explore.offer import Offer
from verbcheck.explore.steering import Steering
from verbcheck.judge.deviations import Deviation
from verbcheck.language import loader
from verbcheck.language.model import OTHER, Case
from verbcheck.runner.stage import device_of
from verbcheck.session import Policy, Session


class _Probe(NamedTuple):
    """Of something that no flag advertises. Unless the move passes, the trait is left out where the condition holds."""

    what: str
    move: Move
    trait: str
    condition: Callable[[View], Any] = lambda v: True
    #: Whether a conforming device may also fail the move. If not, its failure is left to be found.
    lenient: bool = False


def _probe(what: str, lane: Traits, manner: Traits, request: Traits, *rest: Any) -> _Probe:
    return _Probe(what, Move(lane, manner, (request,)), *rest)


def _inline(size: int) -> _Probe:
    return _probe(
        f"{size} inline bytes", {}, {}, {"size": size, "inline": True}, "inline", lambda v: v.size > size // 2
    )


def _through_builder(verb: str) -> _Probe:
    return _probe(
        f"ibv_wr_{verb}", {"extended": True}, {}, {"verb": verb}, "verb", lambda v: v.extended and v.verb == verb
    )


def _is_beyond(v: View) -> bool:
    return v.side == "bind" and v.defect not in ("other_pd", "bound")


_PROBES = (
    _probe("UC", {"transport": "UC"}, {}, {"verb": "send"}, "transport", lambda v: v.transport == "UC"),
    _probe("the extended API", {"extended": True}, {}, {"verb": "send"}, "extended"),
    *map(_through_builder, ("atomic_write", "flush")),
    *map(_inline, (16, 32, 64, 128, 256, 512)),
    _probe("ibv_resize_cq", {}, {"meanwhile": "resize_cq"}, {}, "meanwhile", lambda v: v.meanwhile == "resize_cq"),
    _probe("a link", {}, {"link": "duplicate"}, {}, "link"),
    _probe("a link", {}, {"wait": "hold"}, {}, "wait", lambda v: v.wait in BLOCKS),
    _probe(
        "an SRQ on UC", {"transport": "UC", "srq": True}, {}, {"imm": 1}, "srq", lambda v: v.transport == "UC", True
    ),
    _probe(
        "a wrong Q_Key", {"transport": "UD"}, {}, {"flaw": "qkey.key_bit"}, "flaw", lambda v: v.side == "qkey", True
    ),
    _probe("SQD", {"unused": 0}, {"wait": "sqd"}, {}, "wait", lambda v: v.wait == "sqd", True),
    _probe(
        "a refusal of a bind beyond its region",
        {},
        {},
        {"verb": "bind", "flaw": "bind.after"},
        "flaw",
        _is_beyond,
        True,
    ),
)


@dataclass
class Trial:
    draft: Draft
    case: Case
    #: As in results.json.
    result: dict[str, Any]

    @property
    def verdict(self) -> str:
        return str(self.result["verdict"])

    @property
    def reached(self) -> list[Move]:
        """The moves up to that of its first finding."""
        lines = [int(each["where"].rpartition(":")[2]) for each in self.result["findings"][:1]]
        index = self.draft.move_at(lines[0]) if lines else -1
        return self.draft.moves[: index + 1 or None]


def bundled(case_id: str) -> Case:
    """It reads only the files that can have this case."""
    area, _, rest = case_id.partition("/")
    paths = [
        each for each in bundle.SCENARIOS.glob(f"*/{rest.partition('-')[0]}.yaml") if area.startswith(each.parent.name)
    ]
    (case,) = (each for each in loader.load(paths) if each.id == case_id)
    return case


def _shows_at_once(deviation: Deviation) -> bool:
    observed = {word for symptom in deviation.fields["symptoms"] for word in symptom["observed"]}
    return not (deviation.fields.get("sometimes") or observed & {"silence", "RETRY_EXC_ERR"})


class Trials:
    def __init__(self, session: Session, policy: Policy) -> None:
        """The session is open, and has this policy."""
        self.session = session
        self._policy = policy
        ends = session.pair.endpoints()
        page = max(each.survey["page_size"] for each in ends.values())
        hazards = session.pair.disposable or policy.allow_hazards
        self.offer = Offer({peer: device_of(end) for peer, end in ends.items()}, page, hazards)
        self.steering = Steering(self._known())
        self.notes = [f"steering round: {name}" for name in self.steering.names]
        if not hazards:
            self.notes.append("wild addresses are a hazard, which --allow-hazards allows outside a guest")
        # What is a hazard is never drawn without leave. A sequence that has crashed a driver is played again.
        policy.drawn = policy.allow_hazards = True
        # No flag says that a device has no RC.
        if (plainest := self.play([Move({}, {}, ({"verb": "send"},))])) and plainest.verdict == "unsupported":
            self.offer.features.discard("RC")
        self.steering.checks_range_first = self.offer.ib and "RC" in self.offer
        overrun = self.play(self.trimmed([Move({"mtu": 256}, {}, ({"size": 1024, "flaw": "remote.after"},))]))
        self.steering.checks_range_first &= overrun is not None and overrun.verdict == "pass"
        absent = [probe.what for probe in _PROBES if self._is_absent(probe)]
        self.notes += [f"the pair does without {', '.join(dict.fromkeys(absent))}"] * bool(absent)

    def _is_absent(self, probe: _Probe) -> bool:
        move = probe.move if "RC" in self.offer else probe.move._replace(lane={"transport": "UD", **probe.move.lane})
        (played,) = self.trimmed([move])
        if any(probe.trait in given and probe.trait not in kept for given, kept in zip(move.parts(), played.parts())):
            return False
        for _ in range(1 + probe.lenient):
            trial = self.play([played])
            if trial and trial.verdict != "unsupported" and (trial.verdict == "pass" or not probe.lenient):
                return False
        self.steering.bans[probe.trait].append(probe.condition)
        return True

    def _known(self) -> dict[str, list[Deviation]]:
        """The deviations of each witness, unless it shows that the driver has been mended."""
        identities, known = self.session.identities, {}
        swapped = {peer: identities[OTHER[peer]] for peer in identities}
        for witness in steering.witnesses():
            covering = [each for each in self._policy.deviations if each.covers(witness) and not each.needs_capture]
            here = [each for each in covering if each.applies(identities)]
            known[witness] = [each for each in covering if each.applies(swapped) or each in here]
            if here and here == known[witness] and all(map(_shows_at_once, here)):
                case = bundled(witness)
                if not case.hazard and self.session.run(case)["verdict"] == "fixed":
                    del known[witness]
        return known

    def trimmed(self, moves: Sequence[Move]) -> list[Move]:
        return [rules.trimmed(move, self.offer, self.steering.bans) for move in moves]

    def draft(self, moves: Sequence[Move], hurried: bool) -> Draft | None:
        return drafts.draft(moves, self.offer, self.steering, hurried)

    def play(self, moves: Sequence[Move], name: str = "sequence", hurried: bool = False) -> Trial | None:
        """None if no move of it can be played."""
        draft = self.draft(moves, hurried)
        return self.run(draft, draft.case(name)) if draft else None

    def run(self, draft: Draft, case: Case) -> Trial:
        return Trial(draft, case, self.session.run(case))

    def afresh(self) -> None:
        """A guest forgets the sequences so far. Another host only gets new agents."""
        self.session.pair.reset()
