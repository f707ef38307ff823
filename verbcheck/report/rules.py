"""Counts rules. A rule is a title at a level, which many cases may test, or one of the rules for every packet."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from verbcheck.language import documents
from verbcheck.report.results import EXECUTED, NONCONFORMING, Json

WIRE = "wire"

AREAS = {
    "atomic": "Atomic operations",
    "cm": "Connection management",
    "count": "Many requests, entries and binds",
    "cq": "Completion queues",
    "dc": "Dynamically connected transport",
    "device": "Device and port attributes",
    "events": "Asynchronous events",
    "explore": "Generated sequences",
    "fast_reg": "Fast registration",
    "flush": "Flush operations",
    "found": "Faults that generated sequences found",
    "laden": "Every feature at once",
    "loss": "Lost and damaged packets",
    "midway": "Changes in mid-transfer",
    "mr": "Memory regions",
    "mw_type1": "Memory windows of type 1",
    "mw_type2": "Memory windows of type 2",
    "odp": "On-demand paging",
    "pairs": "Features in combination",
    "path": "Addresses and paths",
    "post": "Posting work requests",
    "qp": "Queue pairs",
    "rc": "Reliable connections",
    "sender_exit": "A peer that exits",
    "srd": "Scalable reliable datagrams",
    "srq": "Shared receive queues",
    "uc": "Unreliable connections",
    "ud": "Unreliable datagrams",
    "width": "High bits and carries",
    WIRE: "Packets on the wire",
    "xrc": "Extended reliable connections",
}


def area_name(area: str) -> str:
    return AREAS.get(area) or area.replace("_", " ")


@dataclass(eq=False)
class Rule:
    title: str
    level: str
    #: Only the wire's rules have one.
    wire_id: str | None = None
    references: list[Json] = field(default_factory=list)
    #: Indexes into the run's cases: all that concern it, those that judged it, and those that broke it.
    cases: list[int] = field(default_factory=list)
    judged: set[int] = field(default_factory=set)
    broken: set[int] = field(default_factory=set)

    def area(self, case: Json) -> str:
        return WIRE if self.wire_id else str(case["area"])

    def add(self, index: int, judged: bool, broken: bool) -> None:
        self.cases.append(index)
        if judged:
            self.judged.add(index)
        if broken:
            self.broken.add(index)


class Count(NamedTuple):
    """Of rules. Those that are tested include those that are broken."""

    broken: int
    tested: int
    untested: int


def of(run: Json) -> list[Rule]:
    own: dict[tuple[str, str], Rule] = {}
    cited: set[tuple[str, ...]] = set()
    for index, case in enumerate(run["cases"]):
        key = (case["title"] or case["id"], case.get("scenario_level", case["level"]))
        rule = own.get(key) or own.setdefault(key, Rule(*key))
        if (refs := (*key, *case["refs"])) not in cited:
            cited.add(refs)
            rule.references += [each for each in _references(case) if each not in rule.references]
        only_packets = case["findings"] and all("rule" in each for each in case["findings"])
        rule.add(index, case["verdict"] in EXECUTED, case["verdict"] in NONCONFORMING and not only_packets)
    return [*own.values(), *_of_the_wire(run)]


def _references(case: Json) -> list[Json]:
    """The first release stored only their text."""
    passages = ((text, documents.look_up(text)) for text in case["refs"])
    return case.get("references") or [each._asdict() if each else {"document": text} for text, each in passages]


def _of_the_wire(run: Json) -> Iterable[Rule]:
    found: dict[str, Rule] = {}
    for index, case in enumerate(run["cases"]):
        breached = {each["rule"]["id"]: each["rule"] for each in case["findings"] if "rule" in each}
        for name in dict.fromkeys([*case.get("wire", {}).get("rules", ()), *breached]):
            if name not in found:
                told = run["suite"].get("wire_rules", {}).get(name) or breached.get(name) or {}
                found[name] = Rule(told.get("title", name), told.get("level", "must"), name, told.get("references", []))
            found[name].add(index, case["verdict"] in EXECUTED, case["verdict"] in NONCONFORMING and name in breached)
    return found.values()


def count(rules: Iterable[Rule], level: str | None = None, among: set[int] | None = None) -> Count:
    """At that level, or at both that state a rule. With `among`, as far as those cases go."""

    def some(indexes: Iterable[int]) -> bool:
        return bool(indexes) if among is None else not among.isdisjoint(indexes)

    chosen = [rule for rule in rules if rule.level in ((level,) if level else ("must", "should")) and some(rule.cases)]
    tested = sum(some(rule.judged) for rule in chosen)
    return Count(sum(some(rule.broken) for rule in chosen), tested, len(chosen) - tested)
