"""What a shrunk sequence says of its cause: a name, a title, and which other moves have it too."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

from verbcheck.explore.moves import Move, Traits, views

#: A larger value has what a smaller one has.
_ORDERED = {"size", "entries", "recv_entries", "at", "recv_at", "times", "depth", "binds", "used", "count", "passing"}
_ORDERED |= {"warmed", "neighbours", "idle", "slack"}
#: Another value is another thing. Of every other trait, it counts only that it is there.
_DISTINCT = (
    "transport",
    "verb",
    "key",
    "flaw",
    "link",
    "wait",
    "meanwhile",
    "notify",
    "split",
    "recv_split",
    "follows",
)
#: These only bring another trait to bear.
_INCIDENTAL = ("mtu", "by", "after", "depth", "passing", "at", "recv_at", "unused")


def _has(whole: Traits, part: Traits) -> bool:
    for name, value in part.items():
        if name not in _INCIDENTAL and (
            name not in whole
            or (name in _DISTINCT and not fnmatchcase(str(whole[name]), str(value)))
            or (name in _ORDERED and (whole[name] < value if value else whole[name]))
        ):
            return False
    return True


def _is_like(move: Move, pattern: Move) -> bool:
    if not any(pattern.parts()):
        # Not every request is at fault just because the plainest write is.
        return "transport" not in move.lane and any("verb" not in each for each in move.requests)
    requests = iter(move.requests)
    # Another MTU cuts a message of the same size elsewhere.
    cut = "mtu" in pattern.lane and any("size" in each for each in pattern.requests)
    return (
        _has(move.lane, pattern.lane)
        and (not cut or move.lane.get("mtu", 1 << 20) <= pattern.lane["mtu"] or _is_longer(move, pattern))
        and _has(move.manner, pattern.manner)
        and all(any(_has(each, wanted) for each in requests) for wanted in pattern.requests)
    )


def _is_longer(move: Move, pattern: Move) -> bool:
    return bool(max(v.packets for v in views(move, 4096)) >= max(v.packets for v in views(pattern, 4096)))


def without(sequence: Sequence[Move], causes: Sequence[Sequence[Move]]) -> list[Move]:
    """The moves that do not complete any of these shrunk sequences."""
    kept: list[Move] = []
    for move in sequence:
        if not any(_completes(kept, move, cause) for cause in causes):
            kept.append(move)
    return kept


def _completes(earlier: list[Move], move: Move, cause: Sequence[Move]) -> bool:
    moves = iter(earlier)
    return _is_like(move, cause[-1]) and all(any(_is_like(each, wanted) for each in moves) for wanted in cause[:-1])


def shared(one: Sequence[Move], other: Sequence[Move]) -> list[Move] | None:
    """What two shrunk sequences with one cause have in common, if each is a single request."""
    ours, theirs = ([part for move in moves for part in move.parts()] for moves in (one, other))
    if not len(ours) == len(theirs) == 3:
        return None
    lane, manner, request = ({name: a[name] for name in a if a[name] == b.get(name)} for a, b in zip(ours, theirs))
    sides = {each[-1].get("flaw", "").partition(".")[0] for each in (ours, theirs)}
    if "flaw" not in request and sides != {""}:
        if len(sides) > 1:
            return None
        request["flaw"] = f"{sides.pop()}.*"
    common = [Move(lane, manner, (request,))]
    return common if essentials(common) else None


def _words(moves: Sequence[Move]) -> Iterator[str]:
    for move in moves:
        for traits in (*move.requests, move.manner, move.lane):
            for name, value in sorted(traits.items(), key=lambda each: (each[0] != "verb", each[0] != "flaw", each[0])):
                if name in _DISTINCT:
                    yield str(value).lower().replace(".", "_")
                elif name not in _INCIDENTAL:
                    yield "empty" if (name, value) == ("size", 0) else name


def essentials(moves: Sequence[Move]) -> frozenset[str]:
    return frozenset(_words(moves))


def name(moves: Sequence[Move]) -> str:
    verb = views(moves[-1], 256)[-1].verb
    words = list(dict.fromkeys([verb, *_words(moves[::-1])]))
    return "-".join(words[:7])


def culprit(finding: dict[str, Any]) -> str | None:
    """The function that crashed, or the call that made no object."""
    made = finding["step"].endswith(".create")
    return finding.get("function") or next((text for label, text in finding["notes"] if made and label == "call"), None)


def symptom(finding: dict[str, Any]) -> str:
    """Its kind, whatever the numbers and the names in it."""
    if function := culprit(finding):
        return f"{finding['observed']} in {function}"
    if "bytes" in finding:
        return "wrong bytes in memory"
    return re.sub(r"\b(0x[0-9a-f]+|\d+[KMG]?)\b", "N", finding["observed"])
