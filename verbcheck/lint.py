"""Checks scenario, deviation and lab files, with no device."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from verbcheck import bundle
from verbcheck.judge import deviation_advice, deviations
from verbcheck.language import advice, loader
from verbcheck.language.catalog import Catalog
from verbcheck.targets import lab
from verbcheck.yamlfile import nodes
from verbcheck.yamlfile.problems import Collector, Problem, unknown


@dataclass
class Report:
    files: int
    cases: int
    errors: list[Problem]
    warnings: list[Problem]

    def lines(self) -> list[str]:
        warnings = [each._replace(message=f"warning: {each.message}") for each in self.warnings]
        counts = {"file": self.files, "case": self.cases, "error": len(self.errors), "warning": len(warnings)}
        totals = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
        return [*map(str, sorted(self.errors + warnings)), totals]


def check(paths: Iterable[Path]) -> Report:
    problems = Collector()
    warnings: set[Problem] = set()
    files, ids, known = [], [], []
    for path in paths:
        with problems():
            files += [file for file in loader.scenario_files([path]) if file not in files]
    for file in files:
        with problems():
            scenario = loader.read_scenario(file)
            root = nodes.parse(scenario.text, scenario.path)
            keys = {key.text for key, _ in root.pairs} if isinstance(root, nodes.Mapping) else set()
            if keys & {"driver", "deviations"}:
                known += deviations.load([file])
                warnings.update(deviation_advice.warnings(root))
            elif "pairs" in keys:
                lab.load(file)
            else:
                for case in loader.expand(scenario):
                    ids.append((case.id, case.place))
                    warnings.update(advice.warnings(case))
    with problems():
        loader.check_unique(ids)
    if known and not problems.failed:
        everything = [case_id for case_id, _ in ids] + [each.id for each in Catalog([bundle.SCENARIOS]).listings]
        for deviation in known:
            for pattern in deviation.unmatched(everything):
                problems.add(deviation.place, unknown("no case matches", pattern, everything))
    warnings.update(
        Problem(each.place, "this entry does not count until it has a reason")
        for each in known
        if not each.fields.get("reason")
    )
    return Report(len(files), len(ids), sorted(set(problems.problems)), sorted(warnings))
