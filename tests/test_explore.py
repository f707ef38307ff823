"""`verbcheck explore`: what it draws, how it shrinks and groups, and what it leaves in its folder."""

import dataclasses
import itertools
import json
import time
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import expand

from verbcheck import lint
from verbcheck.explore import drafts, rules, steering, titles
from verbcheck.explore.dice import Dice
from verbcheck.explore.drawing import Drawer
from verbcheck.explore.explorer import Explorer
from verbcheck.explore.folder import Folder
from verbcheck.explore.moves import Move, views
from verbcheck.explore.offer import Offer
from verbcheck.explore.rules import WILD
from verbcheck.explore.steering import Steering
from verbcheck.explore.trials import Trial, Trials, bundled
from verbcheck.judge import deviations
from verbcheck.language import advice, writer
from verbcheck.model.forecast import forecast
from verbcheck.model.rehearsal import invented_devices
from verbcheck.program import capabilities
from verbcheck.report import results, standing
from verbcheck.yamlfile import nodes

pytestmark = pytest.mark.xdist_group("explore")

SMALL = {"max_sge": 2, "max_sge_rd": 1, "max_srq_sge": 1, "max_qp_wr": 15, "max_cqe": 31, "max_qp": 4, "max_mr": 8}


def offer(kind="RoCE", hazards=True, **limits):
    devices = invented_devices(kind)
    devices = {peer: dataclasses.replace(each, attr={**each.attr, **limits}) for peer, each in devices.items()}
    return Offer(devices, 4096, hazards)


def drawn(count, seed=1, on=None, known=None):
    return [moves for _, moves in itertools.islice(Drawer(seed, on or offer(), known or Steering()), count)]


def requests(sequences):
    return [v for moves in sequences for move in moves for v in views(move, 4096)]


def test_a_seed_draws_the_same_sequences():
    assert drawn(5) == drawn(5) != drawn(5, seed=2)


@pytest.mark.parametrize("on", [offer(), offer("iWARP"), offer(**SMALL)], ids=["RoCE", "iWARP", "small"])
def test_what_is_drawn_fits_the_device_lints_clean_and_has_the_models_opinion(on):
    sequences = drawn(10, on=on)
    made = [drafts.draft(moves, on, Steering(), hurried=False) for moves in sequences]
    for draft in filter(None, made):
        draft.document.head.update(titles.head(draft.moves))
        case = draft.case("drawn")
        assert (capabilities.missing(case, on.devices), list(advice.warnings(case))) == (None, [])
    kept = sum(len(each.moves) for each in made if each) / sum(map(len, sequences))
    assert kept > (0.9 if on.limit("max_mr") > 8 else 0.2)


def test_a_move_alone_lints_clean_as_a_finding_must():
    late = Move({}, {"link": "late", "reused": True}, ({"verb": "fetch_add"},))
    bad_key = Move({}, {}, ({"verb": "send", "invalidate": True, "flaw": "invalidate.key_bit"},))
    lone = [move for moves in drawn(12, seed=3) for move in moves if len(move.requests) == 1]
    for move in (late, bad_key, *lone):
        if draft := drafts.draft([move], offer(), Steering(), hurried=False):
            draft.document.head.update(titles.head(draft.moves))
            assert list(advice.warnings(draft.case("drawn"))) == []
        assert draft or move in lone


def test_a_deck_gives_every_value_its_share_in_each_round():
    dice = Dice(1)
    rounds = [[dice.deal("deck", {"a": 5, "b": 1}) for _ in range(6)] for _ in range(9)]
    assert {"".join(sorted(each)) for each in rounds} == {"aaaaab"}
    assert len({each.index("b") for each in rounds}) > 1


def test_a_wild_address_is_drawn_only_where_hazards_are_allowed():
    wild = [sum(v.defect in WILD for v in requests(drawn(20, on=offer(hazards=each)))) for each in (True, False)]
    assert wild[0] > wild[1] == 0


def test_every_case_that_steering_names_is_bundled():
    assert [bundled(each).id for each in steering.witnesses()] == steering.witnesses()


def expectations(move, known=None):
    draft = drafts.draft([move], offer(), known or Steering(), hurried=False)
    return [(step.label, *step.expect.ib) for step in draft.case("one").steps if step.expect.ib != ("SUCCESS",)]


def known_as(tmp_path, case, symptom):
    path = tmp_path / "vendor.yaml"
    path.write_text(f"driver: x\ndeviations: [{{name: Odd, side: client, cases: {case}, symptoms: [{symptom}]}}]")
    return Steering({case: deviations.load([path])})


def test_a_known_wrong_status_is_allowed_for_and_any_other_symptom_is_avoided(tmp_path):
    move, case = Move({}, {}, ({"flaw": "local.key_bit"},)), "mr/local_source-key_byte-send"
    assert expectations(move) == [("client.write", "LOC_PROT_ERR")]
    status = known_as(tmp_path, case, "{step: client.*, observed: GENERAL_ERR}")
    assert expectations(move, status) == [("client.write", "LOC_PROT_ERR", "GENERAL_ERR")]
    for known, wanted in ((status, True), (known_as(tmp_path, case, "{observed: SUCCESS}"), False)):
        assert any(v.side == "local" and not v.fetches for v in requests(drawn(15, known=known))) == wanted


READ = {"verb": "read"}


@pytest.mark.parametrize(
    ("case", "manner", "given", "trait"),
    [
        ("loss/fenced_again-read", {}, ({"verb": "send", "flaw": "queue.empty", "fence": True}, READ), "fence"),
        (
            "loss/atomic_behind_write",
            {"wait": "rnr"},
            ({"verb": "send"}, {"verb": "fetch_add", "operand": 1}),
            "operand",
        ),
        ("midway/zero_based-read", {"link": "drop"}, ({"key": "zero_based"}, {**READ, "follows": "remote"}), "follows"),
    ],
)
def test_a_known_fault_is_avoided_however_a_move_would_come_to_it(tmp_path, case, manner, given, trait):
    for known, kept in ((Steering(), True), (known_as(tmp_path, case, "{observed: silence}"), False)):
        move = rules.trimmed(Move({}, manner, given), offer(), known.bans)
        assert any(trait in each for each in move.requests) == kept


@pytest.mark.parametrize(
    ("manner", "given", "trait"),
    [
        ({"batch": 2, "times": 1, "depth": 1}, ({"verb": "fetch_add", "flaw": "remote.misaligned"},), "flaw"),
        ({}, ({"remote_iova": 32}, {"verb": "fetch_add", "follows": "remote"}), "follows"),
        ({"wait": "rnr"}, ({"imm": 1, "key": "type2", "flaw": "remote.rebound"},), "wait"),
    ],
)
def test_what_a_conforming_device_may_fail_is_not_drawn(manner, given, trait):
    assert not any(trait in part for part in rules.trimmed(Move({}, manner, given), offer(), {}).parts())


def test_qps_that_a_known_fault_has_spoilt_are_not_used_again(tmp_path):
    broken = Move({"mtu": 256}, {}, ({**READ, "size": 600, "flaw": "local.after"},))
    moves = [broken, Move({"mtu": 256}, {"reset": True}, ({},))]
    known = known_as(tmp_path, "qp/reuse_after_read-fetch_add", "{observed: untouched}")
    objects = [drafts.draft(moves, offer(), each, hurried=False).document.objects for each in (Steering(), known)]
    assert ["sibling" in each["server"] for each in objects] == [False, True]


def test_the_model_knows_an_srqs_limit_and_its_last_event():
    move = Move({"srq": True}, {"limit": 1, "asked": True, "idle": 1}, ({"verb": "send"},))
    steps = drafts.draft([move], offer(), Steering(), hurried=False).document.steps
    assert [each.options for each in steps if each.key == "server.query_srq"] == [{"attr": {"srq_limit": 0}}]
    assert [each.body["event"] for each in steps if "event" in each.key] == ["SRQ_LIMIT_REACHED", "QP_LAST_WQE_REACHED"]


MIDWAY = """
title: A key is revoked in the middle of a write
qp: {path_mtu: 1K, timeout: TIMEOUT}
server:
  pool: {mr: 4K, access: [local_write, remote_write]}
client:
  buf: {mr: 4K}
steps:
  - link.hold: {from: client, after: PASSING}
  - client.post_write: {local: buf, remote: pool, as: sent}
  - server.destroy: pool
  - link.restore:
  - client.poll: sent
"""


@pytest.mark.parametrize(
    ("passing", "timeout", "opinion"), [(2, 16, {"REM_ACCESS_ERR"}), (4, 16, None), (2, 8, None), (2, 0, None)]
)
def test_the_model_knows_how_a_stalled_write_ends_unless_that_is_a_race(passing, timeout, opinion):
    (case,) = expand(MIDWAY.replace("PASSING", str(passing)).replace("TIMEOUT", str(timeout)))
    foreseen = forecast(case, invented_devices())
    assert foreseen.opinions[case.steps[-1]] == opinion
    if opinion:
        pieces = foreseen.shadow.read(foreseen.shadow.whole["pool"])
        assert [(each.length, each.origin is None) for each in pieces] == [(2048, True), (2048, False)]


@pytest.mark.parametrize(("solicited", "wanted"), [({"solicited": True}, []), ({}, [("server.cq_event", "silence")])])
def test_the_model_knows_whether_a_cq_wakes(solicited, wanted):
    assert expectations(Move({}, {"notify": "solicited"}, ({"verb": "send", **solicited},))) == wanted


VALUES = st.recursive(
    st.text(st.characters(exclude_categories=["Cs"]), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab: ,#", max_size=4), inner, max_size=3),
    max_leaves=6,
)


def plain(node):
    if isinstance(node, nodes.Scalar):
        return None if node.null else node.text
    if isinstance(node, nodes.Sequence):
        return [plain(each) for each in node.items]
    return {key.text: plain(value) for key, value in node.pairs}


@given(VALUES, st.text(st.characters(exclude_categories=["Cs"]), max_size=20))
def test_what_the_writer_writes_is_read_back(value, text):
    entry = writer.Entry("step", {"value": value}, comment=text)
    written = writer.write(writer.Document({"title": text}, steps=[entry], comments=[text]))
    root = nodes.parse(written, "written")
    assert plain(root) == {"title": text, "steps": [{"step": {"value": value}}]}
    assert root.get("steps").items[0].place.line == entry.line


class Faulty(Trials):
    """A pair on which a sequence fails if any of its requests meets one of some conditions."""

    def __init__(self, *faults, flaky=False):
        self.offer, self.steering, self._faults, self._flaky = offer(), Steering(), faults, flaky
        self.session = SimpleNamespace(identities={}, notes=[], pair=SimpleNamespace(spec=SimpleNamespace(name="x")))

    def afresh(self):
        pass

    def run(self, draft, case):
        for move, start in zip(draft.moves, draft.starts):
            if any(fault(v) for v in views(move, 4096) for fault in self._faults):
                self._faults = () if self._flaky else self._faults
                finding = {"where": f"x:{start.line}", "step": "check", "side": "", "expected": "a", "observed": "b"}
                return Trial(draft, case, {"verdict": "fail", "findings": [{**finding, "notes": []}]})
        return Trial(draft, case, {"verdict": "pass", "findings": []})


def explored(tmp_path, trials, count, say=lambda line: None):
    folder = Folder(tmp_path, {}, say)
    folder.begin(trials.session, lambda path, case_id: "again")
    Explorer(trials, 1, folder, folder.tally, time.monotonic(), 10**6).run(count)
    return folder


def test_each_cause_is_shrunk_to_its_condition_and_written_once(tmp_path):
    trials = Faulty(
        lambda v: v.verb == "read" and (v.entries or 0) >= 3, lambda v: v.window and v.flaw == "remote.no_right"
    )
    folder = explored(tmp_path, trials, 25)
    assert folder.finish([]).exit_status == standing.FAILED
    shrunk = {each.name: each.trial.draft.moves for each in folder.tally.findings}
    assert shrunk == {
        "read-entries": [Move({}, {}, ({"verb": "read", "entries": 3},))],
        "write-remote_no_right-type1": [Move({}, {}, ({"key": "type1", "flaw": "remote.no_right"},))],
    }
    report = lint.check([tmp_path / "found"])
    assert (report.files, report.errors, report.warnings) == (2, [], [])
    verdicts = {case["id"]: case["verdict"] for case in results.load(tmp_path)["cases"]}
    assert {name for name, verdict in verdicts.items() if verdict != "pass"} == {f"found/{name}" for name in shrunk}
    assert verdicts["explore/refusals"] == "pass"


def test_a_run_that_dies_while_it_shrinks_has_kept_the_failure_and_the_next_run_removes_it(tmp_path):
    class Dying(Faulty):
        def play(self, moves, name="sequence", hurried=False):
            if not hurried:
                raise SystemExit
            return super().play(moves, name, hurried)

    folder = Folder(tmp_path, {}, lambda line: None)
    with pytest.raises(SystemExit):
        Explorer(Dying(lambda v: v.verb == "read"), 1, folder, folder.tally, time.monotonic(), 10**6).run(9)
    kept = results.load(tmp_path)
    assert (kept["cases"][-1]["id"], standing.of(kept).exit_status) == ("found/unshrunk", standing.INTERRUPTED)
    assert lint.check([tmp_path / "found" / "unshrunk.yaml"]).errors == []
    folder.finish([])
    (tmp_path / "found" / "mine.yaml").write_text("title: Not found by it")
    assert explored(tmp_path, Faulty(), 1).finish([]).exit_status == 0
    assert [each.name for each in (tmp_path / "found").iterdir()] == ["mine.yaml"]


def test_a_failure_that_no_rerun_shows_is_kept_and_is_no_finding(tmp_path):
    assert explored(tmp_path, Faulty(lambda v: True, flaky=True), 2).finish([]).exit_status == 0
    assert "failed once, and in no rerun" in results.load(tmp_path)["run"]["notes"][0]
    assert [each.name for each in tmp_path.glob("*/*.yaml")] == ["sequence1.yaml"]


def test_it_stops_when_the_time_is_up(tmp_path):
    folder = Folder(tmp_path, {}, lambda line: None)
    Explorer(Faulty(), 1, folder, folder.tally, time.monotonic() - 2, 1).run(10**9)
    assert folder.tally.played == 1


@pytest.mark.parametrize("option", ["--seconds=0", "--seconds=nan", "--target=vm:none", "--deviations=absent.yaml"])
def test_a_bad_option_is_no_green_run(runs, option):
    run = runs.command("explore", option, "--report-dir=out")
    assert run.status == json.loads((runs.folder / "out" / "results.json").read_text())["run"]["exit_status"] == 4


def test_on_rxe_it_steers_round_what_is_known_and_otherwise_finds_it(runs):
    given = ["explore", "--target=vm:rxe", "--seed=1", "--seconds=900", "--report-dir=out"]
    assert runs.command(*given, "--sequences=4").status == 0
    assert runs.command(*given, "--sequences=1", "--no-deviations").status == 1
    out = runs.folder / "out"
    assert {each.name for each in out.iterdir()} >= {"found", "results.json", "junit.xml", "report.html"}
    report = lint.check([out / "found"])
    assert (report.files, report.errors, report.warnings) == (1, [], [])
    assert set(runs.run(f"--scenarios={out / 'found'}").verdicts.values()) == {"fail"}
