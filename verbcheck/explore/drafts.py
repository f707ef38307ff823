"""Turns a sequence into a scenario, and has the model say what each step must give."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from verbcheck.explore.composer import Composer
from verbcheck.explore.moves import LOCAL_REQUESTS, Move, views
from verbcheck.explore.offer import Offer
from verbcheck.explore.script import Script, Span, Unfit
from verbcheck.explore.steering import Steering
from verbcheck.language import loader, writer
from verbcheck.language.model import PEERS, Case, Range, Scenario, Step
from verbcheck.language.writer import Document, Entry
from verbcheck.model import memory, outcomes
from verbcheck.model.forecast import Forecast, forecast
from verbcheck.model.outcomes import Permitted
from verbcheck.yamlfile.problems import Problems
from verbs.enums import QPState

AREA = "found"


@dataclass
class Draft:
    #: Those of the sequence's moves that it plays.
    moves: list[Move]
    document: Document
    #: The first step of each.
    starts: list[Entry]

    def case(self, name: str, path: str = "") -> Case:
        (case,) = loader.expand(Scenario(path or f"{AREA}/{name}.yaml", writer.write(self.document), AREA))
        return case

    def move_at(self, line: int) -> int:
        """The index of the move that has this line of the latest case, or -1."""
        return bisect.bisect_right([each.line for each in self.starts], line) - 1


def draft(sequence: Sequence[Move], offer: Offer, steering: Steering, hurried: bool) -> Draft | None:
    """It leaves out each move that does not fit the devices, or that has a step of which the model is not sure."""
    moves = list(sequence)
    while moves:
        composer = _composed(moves, offer, steering)
        if not moves:
            break
        composer.finish(moves, hurried)
        script = composer.script
        script.document.head = {"title": "A sequence", **script.document.head}
        made = Draft(moves, script.document, [script.steps[index] for index in composer.starts])
        try:
            case = made.case("sequence")
        except Problems as error:
            # Such as the language's limit on the steps that loops may play.
            index = made.move_at(error.problems[0].place.line)
            del moves[index]
            continue
        foreseen = forecast(case, offer.devices, steering.checks_range_first)
        if (line := _expect(case, foreseen, script, steering)) is None:
            _check(foreseen, script, moves)
            return made
        del moves[max(made.move_at(line), 0) :]
    return None


def _composed(moves: list[Move], offer: Offer, steering: Steering) -> Composer:
    """After two moves that do not fit, the devices are taken to be full."""
    misfits = 0
    while True:
        composer = Composer(offer, bool(moves and moves[0].lane.get("kernel")), steering.bans)
        try:
            for move in moves:
                composer.add(move)
            return composer
        except Unfit:
            misfits, index = misfits + 1, len(composer.starts) - 1
            del moves[index : index + 1 if misfits < 3 or not index else None]


def _entries(entries: list[Entry]) -> Iterator[Entry]:
    for entry in entries:
        yield from _entries(entry.steps) if entry.steps else [entry]


def _expect(case: Case, foreseen: Forecast, script: Script, steering: Steering) -> int | None:
    """Returns the line of the first step of which the model has no opinion."""
    played: dict[int, list[Step]] = {}
    for step in case.steps:
        played.setdefault(step.place.line, []).append(step)
    for entry in _entries(script.steps):
        steps = [each for each in played[entry.line] if each.peer in PEERS]
        opinions = {foreseen.opinions.get(step) for step in steps} or {outcomes.SUCCESS}
        opinion = opinions.pop()
        attr = _queried(steps[0], foreseen) if ".query_" in entry.key else None
        if opinions or not opinion or attr == {}:
            return entry.line
        entry.options.update({"attr": attr} if attr else {})
        _permit(entry, opinion, script.topics.get(entry, ""), steering)
    return None


def _queried(step: Step, foreseen: Forecast) -> dict[str, Any]:
    if step in foreseen.states:
        return {"state": QPState(foreseen.states[step]).name}
    return {"srq_limit": foreseen.limits[step]} if step in foreseen.limits else {}


def _permit(entry: Entry, opinion: Permitted, topic: str, steering: Steering) -> None:
    if opinion == outcomes.BEYOND_REGION:
        # Such a bind is drawn only for a device that has refused one.
        opinion = outcomes.BAD_BIND
    if re.search(r"\.post(_|$)", entry.key) and "SUCCESS" in opinion:
        return
    excuse = steering.excuses.get(topic)
    words = ["refused" if each == "REM_ACCESS_ERR" and len(opinion) == 1 else each for each in sorted(opinion)]
    if excuse and (excuse.fields or not opinion.issuperset(excuse.outcomes)):
        words += [each for each in excuse.outcomes if each not in opinion]
        entry.options.update({"wc": excuse.fields} if excuse.fields else {})
        entry.comment = f"This allows for a known deviation: {excuse.name}."
    entry.options.pop("expect", None)
    if words != ["SUCCESS"]:
        entry.options = {"expect": words if len(words) > 1 else words[0], **entry.options}


def _check(foreseen: Forecast, script: Script, moves: list[Move]) -> None:
    """The judge checks every byte at the end anyway, but only for as long as the model is sure of them."""
    untouched: dict[str, Any] = {}
    for span in (each for each in script.guarded if each.length):
        whole = Range(*span, span.name, span.start)
        for where, piece in memory.laid_out(whole, foreseen.shadow.read(whole)):
            if piece.origin == where:
                untouched[str(Span(*where[:3]))] = "untouched"
    last = views(moves[-1], script.offer.mtu)[-1]
    simple = last.alone and last.size and last.verb not in (*LOCAL_REQUESTS, "flush") and last.meanwhile != "error"
    if untouched:
        script.step("check", untouched)
    elif simple and len(moves) == 1 and last.rc and not (last.side or last.meanwhile or last.srq or last.reused):
        script.step("check", "effect")
