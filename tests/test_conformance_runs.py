"""The bundled scenarios, on each driver and kernel."""

import base64
import collections
import contextlib
import fnmatch
import gzip
import json
import os
import re
import subprocess
import sys

import jsonschema
import pytest
import reproducers
from support import ROOT, Runs

from benchmarks.faults import seed
from verbcheck import bundle, schemas
from verbcheck.judge import deviations
from verbcheck.language import loader
from verbcheck.report.results import EXECUTED
from verbcheck.repro import program
from verbcheck.targets.vm import kernel

# Every scenario, without most of the cases that differ only in size or in the API that posts.
SAMPLE = "not 128K and (not extended or mw_type) and (not libfabric or not 64K and not send)"
# Of the scenarios that combine features, only a few cases.
SAMPLE += " and (not (pairs/ or laden/ or width/ or count/ or midway/) or srq_pd or midway/zero_based or bind_length-2"
SAMPLE += " or laden/window-write_imm or srq and quiet and imm)"
PIP = [sys.executable, "-m", "pip", "--quiet"]
WINDOWS = "mw_type1/b or mw_type2/b or invalidate_twice or stale_rkey"


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    with contextlib.closing(Runs(tmp_path_factory.mktemp("whole"))) as runs:
        yield runs.run("--kernel=6.12", "--strict-deviations", "-k", SAMPLE)


@pytest.mark.xdist_group("whole")
def test_rxe(whole):
    assert whole.status == 0, whole.output
    jsonschema.validate(whole.results, schemas.schema("results"))
    ran = collections.Counter(case["area"] for case in whole.cases.values() if case["verdict"] in EXECUTED)
    assert ran.total() >= 700
    assert min(ran["mw_type1"], ran["mw_type2"]) >= 150
    assert min(ran["fast_reg"], ran["sender_exit"], ran["loss"]) >= 45


@pytest.mark.xdist_group("whole")
def test_reproducers_agree_with_the_harness(whole, guest, tmp_path):
    """Each scenario's first known case, or else its first passing one."""
    # A fault that depends on a race need not show twice.
    racing = [each for each in deviations.load([bundle.DEVIATIONS / "rxe.yaml"]) if each.fields.get("sometimes")]
    unsteady = [pattern for each in racing for pattern in each.fields["cases"]]
    chosen = {}
    for case in sorted(loader.load([bundle.SCENARIOS]), key=lambda case: whole.verdicts.get(case.id) != "known"):
        verdict = whole.verdicts.get(case.id)
        steady = not any(fnmatch.fnmatchcase(case.id, pattern) for pattern in unsteady)
        if verdict in ("known", "pass") and steady and not program.obstacle(case):
            chosen.setdefault(case.scenario.path, case)
    assert len(chosen) > 150
    assert reproducers.disagreements(list(chosen.values()), whole.cases, guest, tmp_path) == {}


@pytest.mark.xdist_group("whole")
def test_two_workers_give_the_same_verdicts(whole, runs):
    run = runs.run("--kernel=6.12", "-n", "2", "-k", WINDOWS)
    assert run.status == 0
    assert run.verdicts.items() <= whole.verdicts.items()
    assert run.results["run"]["complete"] and len(run.verdicts) > 50


def installed(source, folder):
    """The environment in which `verbcheck` is that copy."""
    subprocess.run([*PIP, "install", "--no-deps", "--target", folder, source], check=True)
    return {"PYTHONPATH": str(folder), "PATH": f"{folder / 'bin'}:{os.environ['PATH']}"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", "--no-deps", "-w", folder, ROOT], check=True)
    return installed(next(folder.glob("*.whl")), folder / "site")


@pytest.mark.xdist_group("whole")
def test_a_wheel_s_report_gives_a_command_and_a_reproducer_that_show_the_fault(wheel, runs):
    run = runs.run("--kernel=6.12", "-k", "mw_type2/bounds-write-after", command=["verbcheck", "run"], env=wheel)
    page = (run.folder / "report.html").read_text()
    details = json.loads(gzip.decompress(base64.b64decode(re.search('id="details"[^>]*>([^<]*)', page)[1])))
    ((case,), (cause,)) = details["cases"], details["causes"]
    assert (run.status, case["verdict"]) == (0, "known") and "verbcheck/bundled/" in case["scenario"]

    rerun = runs.launch("sh", "-c", case["rerun"], env=wheel).wait()
    assert rerun.status == 1 and re.search("expected +REM_ACCESS_ERR\n +observed +SUCCESS", rerun.output)

    offer = cause["reproducer"]
    source = runs.write(offer["file"], offer["text"]).read_text()
    assert "Observed on rxe, Linux 6.12." in source and len(source.splitlines()) <= 200
    build, start = offer["command"].split(" && ")
    subprocess.run(build, shell=True, cwd=runs.folder, check=True)
    played = runs.launch("verbcheck", "shell", "--", *start.split(), env=wheel, stdin=subprocess.DEVNULL).wait()
    assert played.status == 1
    assert re.findall(r"FAIL line \d+: (.*)", played.output)[:2] == [
        "wc.status == IBV_WC_REM_ACCESS_ERR",
        "!memcmp(pool + 128, old_pool + 128, 1)",
    ]


@pytest.mark.xdist_group("whole")
def test_an_installed_copy_gives_the_same_ids_and_verdicts(whole, wheel, runs):
    for environment in (wheel, installed(f"git+file://{ROOT}", runs.folder / "git")):
        run = runs.run("--kernel=6.12", "-k", "mw_type2/stale or mw_type2/bounds or fast_reg/rtrs", env=environment)
        assert run.status == 0
        assert len(run.verdicts) > 20 and run.verdicts.items() <= whole.verdicts.items()
        assert all(case["rerun"].startswith("verbcheck run") for case in run.cases.values())


@pytest.mark.parametrize(("target", "series"), [("vm:rxe", "6.1"), ("vm:siw", "6.12"), ("vm:siw", "6.1")])
def test_other_guests(runs, target, series):
    selection = "(fast_reg/ or rc/ or cq/ or mr/) and not extended or long_read-kill or libfabric_posted-read-1M"
    run = runs.run(f"--target={target}", f"--kernel={series}", "--strict-deviations", "-k", selection)
    assert run.status == 0, run.output
    assert sum(verdict in EXECUTED for name, verdict in run.verdicts.items() if name.startswith("fast_reg/")) >= 50
    assert "not_run" not in run.verdicts.values()


def test_the_window_faults_show_and_differ_by_kernel(runs):
    old, new = (runs.run(f"--kernel={series}", "--no-deviations", "-k", WINDOWS) for series in ("6.1", "6.12"))
    for run, bind in ((old, []), (new, ["WR_FLUSH_ERR"])):
        observed = {name: [each["observed"] for each in case["findings"]] for name, case in run.cases.items()}
        assert run.status == 1
        assert (
            observed["mw_type1/bounds-read-after"] == observed["mw_type2/bounds-write-after"] == ["SUCCESS", "changed"]
        )
        assert observed["mw_type2/bind_status-past_end"] == bind
        assert observed["mw_type2/invalidate_twice-local"] == ["kernel oops"]
        assert any("rxe_invalidate_mw" in line for line in run.cases["mw_type2/invalidate_twice-local"]["kernel_log"])
        assert run.verdicts["mw_type2/stale_rkey-write-first"] == "pass"
    diff = runs.command("diff", old.folder, new.folder)
    assert diff.status == 1
    assert "mw_type2/bind_status-past_end: pass -> fail (WR_FLUSH_ERR where MW_BIND_ERR is due)" in diff.output

    draft = runs.command("deviations", new.folder).output
    assert runs.command("lint", runs.write("draft.yaml", draft)).status == 0


def test_each_deviation_applies_to_the_side_that_causes_it(runs):
    lab = runs.write("lab.yaml", "pairs:\n  mixed: {server: 'vm:rxe?kernel=6.1', client: 'vm:rxe?kernel=6.12'}\n")
    selection = "bind_status-past_end or local_source-after or rtrs or loss/delay or invalidate_twice-remote"
    run = runs.run(f"--lab={lab}", "--strict-deviations", "-k", selection)
    verdicts = {(case["pair"], case["id"]): case["verdict"] for case in run.results["cases"]}
    assert run.status == 0, run.output
    for case_id, forward, backward in (
        ("mw_type2/bind_status-past_end", "pass", "known"),
        ("mr/local_source-after-write", "known", "pass"),
        ("mw_type2/invalidate_twice-remote", "known", "known"),
        ("fast_reg/rtrs-corrected", "pass", "pass"),
        ("loss/delay", "pass", "pass"),
    ):
        assert (verdicts["mixed", case_id], verdicts["mixed.reversed", case_id]) == (forward, backward)


def test_a_rebuilt_driver_with_a_fault_turns_the_run_red(runs):
    caught_by = {
        "every fast registration grants remote access": "fast_reg/rtrs-as_it_was",
        "a local-only region cannot be invalidated": "fast_reg/rtrs-as_it_was",
        "a region ends one byte late": "mr/remote_bounds-write-after",
        # The first exchange meets this one too, and must leave it to the cases.
        "a receive's wr_id loses its high half": "rc/send-1",
    }
    faults = [fault for fault in seed.read() if fault.name in caught_by]
    module = seed.build(kernel.find(seed.SERIES, print), faults, print)
    for number, selection in [(0, "rtrs"), *((fault.number, caught_by[fault.name]) for fault in faults)]:
        run = runs.run(f"--kernel={seed.SERIES}", f"--vm-module={module},fault={number}", "-k", selection)
        assert (run.status, set(run.verdicts.values())) == ((1, {"fail"}) if number else (0, {"pass"}))
    mistyped = runs.run(f"--kernel={seed.SERIES}", f"--vm-module={module},fualt=1", "-k", "rtrs")
    assert mistyped.status == 4 and "unknown parameter 'fualt'" in mistyped.output


def test_a_vmlinuz_with_its_modules(runs):
    image = kernel.find("6.1", print).image()
    run = runs.run(f"--kernel={image}", "-k", "mw_type2/stale_rkey-write-first")
    assert run.status == 0
    assert run.results["pairs"]["vm:rxe"]["server"]["kernel_version"].startswith("6.1.")
