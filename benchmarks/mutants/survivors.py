"""Reads survivors.txt, which says of each mutant that no case catches why that is."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from benchmarks.mutants.sites import KINDS
from verbcheck.errors import UserError

PATH = Path(__file__).with_name("survivors.txt")
CLASSES = {
    "same": "The driver does the same with the change",
    "inner": "Only speed, a counter, a log line or freed memory differs",
    "shadowed": "The provider, the uverbs core or another check decides first",
    "open": "What differs is left to the device by every source that we have",
    "masked": "A known fault of rxe hides the difference",
    "forged": "It takes a packet or a queue entry that no verb makes",
    "scarce": "It takes a failure to allocate or to send, or a race",
    "absent": "It takes what this guest or its provider lacks",
}


class Excuse(NamedTuple):
    kind: str
    why: str


def read(path: Path = PATH) -> dict[str, Excuse]:
    """By a mutant's key. Under each `file function`, indented lines of `condition ; mutants ; class ; why`."""
    excuses, place = {}, ""
    for number, line in enumerate(path.read_text().splitlines(), 1):
        parts = line.strip().split(" ; ")
        if re.fullmatch(r"\w+\.c \w+", line):
            place = line
        elif place and len(parts) == 4 and parts[2] in CLASSES and set(parts[1].split()) <= set(KINDS):
            excuses.update({f"{place}: {parts[0]} ; {kind}": Excuse(*parts[2:]) for kind in parts[1].split()})
        elif line.strip() and not line.startswith("#"):
            raise UserError(
                f"{path}:{number}: expected `file function`, or under one `condition ; mutants ; class ; why`, "
                f"with mutants out of {', '.join(KINDS)} and a class out of {', '.join(CLASSES)}"
            )
    return excuses
