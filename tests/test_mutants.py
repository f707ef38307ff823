"""The mechanical mutants' bookkeeping. Running them is a benchmark, and no test."""

import collections
import subprocess

import pytest
from support import WRITE, expand

from benchmarks.mutants import hunt, sites, survivors
from benchmarks.mutants.journal import Journal, Reach
from benchmarks.mutants.pools import Pools
from verbcheck.errors import UserError

SOURCE = b"""
#include "rxe.h"
static int *nothing(void) { return 0; }
int decide(int a, int b)
{
	do { /* if (a) */ } while (0);
	if (unlikely(!a && nothing()))
		return 100;
	return a++ < (b ? b : 1) ? a : -(b != 3);
}
"""
KERNEL = """
#include <stdbool.h>
#include <string.h>
#define unlikely(x) (x)
#define READ_ONCE(x) (x)
#define BUILD_BUG_ON(x)
#define WRITE_ONCE(x, value) (x) = (value)
#define module_param_cb(...)
struct kernel_param;
struct kernel_param_ops {
	int (*set)(const char *, const struct kernel_param *);
	int (*get)(char *, const struct kernel_param *);
};
"""
MAIN = """
#include <stdio.h>
#include "switch.c"
#include "rxe_req.c"
int main(int count, char **words)
{
	char digits[SITES + 1] = "";
	int result;

	choose(words[1], NULL);
	result = decide(2, 2);
	show_reached(digits, NULL);
	printf("%d %s", result, digits);
}
"""


def test_each_mutant_changes_its_condition_and_is_reached_only_if_it_would(tmp_path):
    stock = {**dict.fromkeys([*sites.FILES, "rxe.h", "Makefile"], b""), "rxe_req.c": SOURCE}
    sources, mutants = sites.instrument(stock)
    (tmp_path / "linux").mkdir()
    for name, content in {**sources, "linux/types.h": b"", "linux/module.h": KERNEL.encode()}.items():
        (tmp_path / name).write_bytes(content)
    subprocess.run(["cc", "-I.", "-xc", "-", "-o", "main"], input=MAIN, text=True, cwd=tmp_path, check=True)

    def run(*numbers):
        return subprocess.check_output([tmp_path / "main", sites.switches(numbers)], text=True).split()

    result, digits = run()
    assert result == "-1"
    found = {
        each.key.removeprefix("rxe_req.c decide: "): (sites.reached(digits) >> each.number & 1, run(each.number)[0])
        for each in mutants
    }
    assert found == {
        "a ; true": (0, "-1"),
        "a ; false": (1, "-1"),
        "nothing() ; true": (0, "-1"),
        "nothing() ; false": (0, "-1"),
        "a++ < (b ? b : 1) ; true": (1, "3"),
        "a++ < (b ? b : 1) ; false": (0, "-1"),
        "a++ < (b ? b : 1) ; edge": (1, "3"),
        "b ; true": (0, "-1"),
        "b ; false": (1, "-1"),
        "b != 3 ; true": (0, "-1"),
        "b != 3 ; false": (1, "0"),
    }
    both = [each.number for each in mutants if each.key.endswith((": b ; false", ": a++ < (b ? b : 1) ; edge"))]
    assert run(*both)[0] == "-1"


def test_a_journal_outlasts_a_kill_and_forgets_a_scenario_that_changed(tmp_path):
    path, (one,), (two,) = tmp_path / "new" / "journal", expand(WRITE, "one"), expand(WRITE, "two")
    journal = Journal(path, [one, two])
    for case in (one, two):
        journal.add_reach(case.id, Reach("pass", 0.1, 0b110))
    journal.add_trial(one.id, 1, False, "pass")
    journal.add_trial(two.id, 1, True, "check: changed")
    path.write_text(path.read_text() + '{"case": "ar')
    Journal(path, [one, two]).add_trial(one.id, 2, False, "pass")
    assert Journal(path, [one, two]).fate(1).killer == two.id
    journal = Journal(path, [one, *expand(WRITE + "# changed\n", "two")])
    assert (journal.fate(1).killer, journal.fate(2).tried, list(journal.reaching(2))) == (None, {one.id}, [one.id])
    assert journal.reaching(3) == {}


def test_the_neighbours_killers_go_first_and_then_what_is_new():
    reaching = {
        name: Reach("pass", 0.1, bits) for name, bits in {"a/x-1": 3, "a/x-2": 3, "a/y": 3, "a/z": 0xFF}.items()
    }
    assert list(hunt.order(reaching, collections.Counter(["a/x-2", "b/gone"]))) == ["a/x-2", "a/z", "a/y", "a/x-1"]


class Scripted:
    """Gives these verdicts in turn, and expects the mutant to be on for those in capitals."""

    def __init__(self, verdicts, observed):
        self.left, self._observed = verdicts.split(), observed

    def run(self, case, mutant, seconds):
        verdict = self.left.pop(0)
        assert bool(mutant) == verdict.isupper()
        return {"verdict": verdict.lower(), "findings": [{"step": "check", "observed": self._observed}]}

    def restore(self):
        pass


@pytest.mark.parametrize(
    ("verdicts", "observed", "caught"),
    [
        ("FAIL pass", "changed", True),
        ("FAIL known FAIL", "silence", True),
        ("FAIL pass PASS", "silence", False),
        ("FAIL fail pass FAIL", "changed", True),
        ("FAIL fail pass PASS", "changed", False),
        ("FAIL fail fail", "changed", False),
        ("ERROR", "changed", False),
        ("UNSUPPORTED", "changed", False),
    ],
)
def test_a_kill_is_confirmed_without_the_mutant(verdicts, observed, caught):
    rig = Scripted(verdicts, observed)
    assert (hunt.catches(rig, None, 7, 1)[0], rig.left) == (caught, [])


class Driver:
    """Fails with any of these sets of mutants on. Mutant 1 keeps the code of mutant 4 from running."""

    def __init__(self, *fatal):
        self._fatal, self.runs = fatal, []

    def run(self, case, mutants, seconds):
        self.runs.append(set(mutants) - ({4} if 1 in mutants else set()))
        failed = any(each <= self.runs[-1] for each in self._fatal)
        return {"verdict": "fail" if failed else "pass", "findings": [{"step": "check", "observed": "changed"}]}

    def reached(self):
        return sum(1 << each for each in self.runs[-1])

    def restore(self):
        pass


def test_a_pool_catches_only_what_fails_alone_and_spares_only_what_has_run(tmp_path):
    (case,), numbers = expand(WRITE), list(range(1, 40))
    journal, driver = Journal(tmp_path / "journal", [case]), Driver({4}, {20}, {10, 31})
    journal.add_reach(case.id, Reach("pass", 0.1, (1 << 39) - 1))
    Pools(driver, journal).sweep(case, numbers)
    assert [each for each in numbers if journal.fate(each).killer] == [4, 20]
    assert [each for each in numbers if not journal.fate(each).tried] == [4, 20, 39]
    assert all(len(run) == len(set(map(sites.site, run))) for run in driver.runs)


def test_the_survivors_are_read_and_a_mistake_has_its_line(tmp_path):
    survivors.read()
    (path := tmp_path / "list").write_text("a.c f\n x > 1 #2 ; true edge ; same ; why\n")
    assert list(survivors.read(path)) == ["a.c f: x > 1 #2 ; true", "a.c f: x > 1 #2 ; edge"]
    path.write_text("a.c f\n x ; true ; unheard_of ; why\n")
    with pytest.raises(UserError, match="list:2: expected"):
        survivors.read(path)
