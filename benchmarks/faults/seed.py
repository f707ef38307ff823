"""Seeds a list of faults into a copy of a module's source. The module's parameter `fault` turns one on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.faults import edits
from benchmarks.faults.edits import Edit, Wrap
from verbcheck.targets.vm import modules
from verbcheck.targets.vm.kernel import Kernel

#: The series whose source faults.txt was written for. Every other list is SERIES/MODULE[-TOPIC].txt.
SERIES = "6.12"
FIRST_LIST = f"{SERIES}/rdma_rxe"


class Module(NamedTuple):
    folder: str
    #: A header that each edited file includes, and the file that gets the parameter.
    header: str
    main: str
    #: The guest's driver while it is tested.
    driver: str = "rxe"


MODULES = {
    "rdma_rxe": Module("rxe", "rxe.h", "rxe.c"),
    "rdma_cm": Module("core", "cma_priv.h", "cma.c"),
}

_WRAPS = {
    "never": Wrap("(!@ && (", "))"),
    "always": Wrap("(@ || (", "))"),
    "use": Wrap("(@ ? (%) : (", "))"),
    "plus": Wrap("((", ") + (@ ? (%) : 0))"),
    "skip": Wrap("do { if (!@) ", "; } while (0)", statement=True),
    "after": Wrap("", "; if (@) { %; }", statement=True),
}
#: The name of an edit that belongs to the fault before it.
_ALSO = "+"


@dataclass(frozen=True)
class Fault(Edit):
    number: int
    series: str
    module: str
    #: Whether only the packets show it.
    wire: bool = False
    #: Its other edits, such as the same mistake at the receiving end.
    also: tuple[Edit, ...] = ()

    @property
    def first(self) -> tuple[str, ...]:
        """Ids that start like these run first, which only saves time."""
        return tuple(self.rest[0].split()) if self.rest else ()


def lists() -> dict[str, Path]:
    """By `series/module` or `series/module-topic`."""
    here = Path(__file__).parent
    others = {f"{path.parent.name}/{path.stem}": path for path in sorted(here.glob("*/*.txt"))}
    return {FIRST_LIST: here / "faults.txt", **others}


def read(name: str = FIRST_LIST) -> list[Fault]:
    series, _, stem = name.partition("/")
    module, _, topic = stem.partition("-")
    faults: list[Fault] = []
    for edit in edits.read(lists()[name]):
        if edit.name == _ALSO:
            faults[-1] = replace(faults[-1], also=(*faults[-1].also, replace(edit, name=faults[-1].name)))
        else:
            faults.append(
                Fault(**vars(edit), number=len(faults) + 1, series=series, module=module, wire=topic == "wire")
            )
    return faults


def seeded(sources: dict[str, bytes], faults: Sequence[Fault]) -> dict[str, bytes]:
    """The faults are of one list."""
    name = faults[0].module
    module = MODULES[name]
    switch = f"{module.folder}_fault"
    switched = [(edit, f"({switch} == {fault.number})") for fault in faults for edit in (fault, *fault.also)]
    result = edits.apply(sources, switched, _WRAPS)
    for header in {module.header, *(edit.file for edit, _ in switched if edit.file.endswith(".h"))}:
        result[header] = f"extern int {switch};\n".encode() + result[header]
    result[module.main] += f"\nint {switch};\nmodule_param_named(fault, {switch}, int, 0444);\n".encode()
    if module.folder == "core":
        # The folder holds many modules. These lines stand last, and so leave just one.
        result["Makefile"] += f"\nobj-y :=\nobj-m := {name}.o\nccflags-y += -I$(src)\n".encode()
    return result


def build(kernel: Kernel, faults: Sequence[Fault], progress: Callable[[str], None]) -> Path:
    name = faults[0].module
    sources = seeded(modules.sources_in(kernel.driver_source(MODULES[name].folder)), faults)
    return modules.build(kernel, name, sources, progress)
