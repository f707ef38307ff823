"""A module in which any of a list's faults can be on at once, and the search for the one that a failure is due to."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from benchmarks.faults import seed
from benchmarks.faults.seed import Fault
from verbcheck.targets import spec
from verbcheck.targets.host import HostOptions
from verbcheck.targets.pair import Pair
from verbcheck.targets.vm import kernel, modules

T = TypeVar("T")


def build(faults: Sequence[Fault], progress: Callable[[str], None]) -> Path:
    """As `seed.build`, but with a flag for each fault that can be set at any time."""
    found, name = kernel.find(faults[0].series, progress), faults[0].module
    module = seed.MODULES[name]
    sources = seed.seeded(modules.sources_in(found.driver_source(module.folder)), faults)
    switch = f"{module.folder}_fault"
    for file, content in sources.items():
        content = re.sub(rf"\({switch} == (\d+)\)".encode(), rb"fault_flags[\1]", content)
        sources[file] = content.replace(f"extern int {switch};".encode(), b"extern unsigned char fault_flags[];", 1)
    array = f"unsigned char fault_flags[{len(faults) + 1}];\n"
    sources[module.main] += f"{array}module_param_array_named(faults, fault_flags, byte, NULL, 0644);\n".encode()
    return modules.build(found, name, sources, progress)


class Flags:
    """A guest with that module."""

    def __init__(self, faults: Sequence[Fault], progress: Callable[[str], None]) -> None:
        self._module, self._count = faults[0].module, len(faults)
        target = spec.parse(f"vm:{seed.MODULES[self._module].driver}?kernel={faults[0].series}")
        options = HostOptions(vm_modules=(str(build(faults, progress)),))
        self.pair = Pair(spec.PairSpec("seeded", target, target), options)
        self._set: object = None

    def close(self) -> None:
        self.pair.close()

    def set(self, numbers: Sequence[int]) -> None:
        """A reset of the guest turns them off again."""
        host = self.pair.hosts["server"]
        agent = host.agent("system")
        if self._set != (wanted := (host.generation, agent, tuple(numbers))):
            flags = ",".join(str(int(number in numbers)) for number in range(self._count + 1))
            agent.put(f"/sys/module/{self._module}/parameters/faults", flags.encode())
            self._set = wanted


def culprit(failure: Callable[[Sequence[int]], T | None], faults: Sequence[int]) -> tuple[int, T] | None:
    """A fault with which alone there is a failure, and without which there is none."""
    while len(faults) > 1:
        half = faults[: len(faults) // 2]
        faults = half if failure(half) else faults[len(half) :]
    found = failure(faults)
    return (faults[0], found) if found and not failure(()) else None
