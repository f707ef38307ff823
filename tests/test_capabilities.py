"""A case that needs more than a device offers is unsupported, and names what is missing. No guest is involved."""

import dataclasses
import errno
from types import SimpleNamespace

import pytest
from support import expand

from verbcheck import bundle
from verbcheck.language import loader
from verbcheck.model.rehearsal import invented_devices
from verbcheck.program import capabilities
from verbcheck.program.compiler import compile_case
from verbcheck.program.slots import Exceeded, Slots
from verbcheck.runner import declines
from verbcheck.session import Policy, Session
from verbs.enums import DeviceCap, QPType, SendOps, WCExFlags

SEND = "[server.post_recv: {as: message}, client.send: {}, server.poll: message]"


def case_of(steps=SEND, head=""):
    (case,) = expand(f"title: Any\n{head}\nsteps: {steps}\n")
    return case


def devices(port=(), lacks=(), **attr):
    return {
        peer: dataclasses.replace(
            each, attr={**each.attr, **attr}, port={**each.port, **dict(port)}, lacks=frozenset(lacks)
        )
        for peer, each in invented_devices().items()
    }


def operation_of(case, pair, name):
    program = compile_case(case, pair)
    return program, next(each for turn in program.turns for each in turn.operations if each.name == name)


@pytest.fixture(scope="module")
def bundled():
    return {case.id: case for case in loader.load([bundle.SCENARIOS])}


BUF = "client: {buf: {mr: 4K, access: [local_write]}}\nserver: {pool: {mr: 4K, access: [remote_read]}}"
GROUP = "qp: {type: UD}\nserver: {other: {qp: UD}}"


@pytest.mark.parametrize(
    ("limit", "needed", "steps", "head"),
    [
        ("max_sge", 3, "[client.send: {local: [buf(0..1), buf(1..2), buf(2..3)]}]", BUF),
        ("max_sge_rd", 2, "[client.read: {local: [buf(0..1), buf(1..2)], remote: pool(0..2)}]", BUF),
        ("max_qp_wr", 40, SEND, "qp: {max_recv_wr: 40}"),
        ("max_cqe", 64, SEND, "server: {cq: {cq: 64}}"),
        ("max_cqe", 99, "[server.resize_cq: {cqe: 99}]", ""),
        ("max_srq_wr", 9, SEND, "server: {shared: {srq: 9}}"),
        ("max_srq_sge", 2, SEND, "server: {shared: {srq: 1, max_sge: 2}}"),
        ("max_qp_rd_atom", 9, SEND, "qp: {max_dest_rd_atomic: 9}"),
        ("max_qp_init_rd_atom", 9, SEND, "qp: {max_rd_atomic: 9}"),
        ("max_mr_size", 4096, SEND, BUF),
        ("max_qp", 2, SEND, ""),
        ("max_mr", 2, SEND, "server: {one: {fast_mr: 1}, two: {fast_mr: 1}}"),
        ("max_ah", 5, "[client.send: {repeat: 5}]", "qp: {type: UD}"),
        ("max_mcast_qp_attach", 2, "[server.attach_mcast: qp, server.attach_mcast: other]", GROUP),
    ],
)
def test_a_limit_is_named_only_when_the_case_passes_it(limit, needed, steps, head):
    case = case_of(steps, head)
    assert capabilities.missing(case, devices(**{limit: needed})) is None
    reason = capabilities.missing(case, devices(**{limit: needed - 1}))
    assert reason == f"{limit} of {needed}, where the device has {needed - 1}"


def test_every_limit_that_is_passed_is_named_at_once():
    case = case_of("[client.send: {local: [buf(0..1K), buf(1K..2K)]}]", BUF)
    reason = capabilities.missing(case, devices(max_sge=1, max_mr_size=64, port={"max_msg_sz": 1024}))
    assert {part.split()[0] for part in reason.split(", and ")} == {"max_sge", "max_mr_size", "max_msg_sz"}


def test_rdma_cm_takes_a_pd_in_each_process(bundled):
    case = bundled["cm/private_data-none"]
    assert capabilities.missing(case, devices(max_pd=4)) is None
    assert capabilities.missing(case, devices(max_pd=3)) == "max_pd of 4, where the device has 3"


def test_a_case_about_passing_a_limit_still_runs(bundled):
    assert capabilities.missing(bundled["qp/limits-max_send_sge"], devices(max_sge=1)) is None


def test_default_sizes_shrink_while_they_hold_what_the_case_posts():
    small = devices(max_qp_wr=3, max_cqe=3)
    assert capabilities.missing(case_of(), small) is None
    assert operation_of(case_of(), small, "cq")[1].arguments["cqe"] == 3
    assert operation_of(case_of(), small, "qp")[1].arguments["max_send_wr"] == 3
    assert "max_qp_wr" in capabilities.missing(case_of("[server.post_recv: {repeat: 4}]"), small)


@pytest.mark.parametrize(
    ("count", "sizes", "holder"),
    [
        ("cq.cqe", (64, 63), "server.qp"),
        ("qp.max_recv_wr", (63, 64), "server.cq"),
        ("cq.cqe", (64, 64), None),
    ],
)
def test_a_count_from_one_queue_must_fit_the_other(count, sizes, holder):
    program, post = operation_of(case_of(f"[server.post_recv: {{repeat: {count}}}]"), devices(), "post")
    slots = Slots(program)
    slots.facts.update({"server.cq": {"cqe": sizes[0]}, "server.qp": {"max_recv_wr": sizes[1]}})
    if holder is None:
        assert len(slots.fill(post)[0]["requests"]) == 64
    else:
        with pytest.raises(Exceeded, match=f"room for 64 requests in {holder}, which has 63"):
            slots.fill(post)


def test_posting_and_polling_fall_back_separately():
    case = case_of(head="api: extended")
    for lacks, posting, polling in ((["ibv_wr_*"], False, True), (["extended CQs"], True, False)):
        pair = devices(lacks=lacks)
        assert capabilities.missing(case, pair) is None
        assert ("send_ops" in operation_of(case, pair, "qp")[1].arguments) == posting
        assert operation_of(case, pair, "cq")[1].arguments["extended"] == polling
    assert capabilities.missing(case, devices(lacks=["ibv_wr_*", "extended CQs"]))


def test_an_extended_cq_asks_only_for_what_the_case_reads():
    flags = operation_of(case_of(head="api: extended"), devices(), "cq")[1].arguments["wc_flags"]
    assert flags == WCExFlags.BYTE_LEN | WCExFlags.IMM | WCExFlags.QP_NUM


def diagnosed(case, name, code, refuses=lambda asked: False, filled=(), **attr):
    """`refuses` says which of the smaller QPs that are then tried fail too."""
    program, operation = operation_of(case, devices(**attr), name)

    def send(peer, calls, timeout):
        return [{"errno": code} if refuses(calls[0][1]) else {}]

    arguments = {**operation.arguments, **dict(filled)}
    return declines.diagnose(program, operation, arguments, {"errno": code, "call": name, "text": ""}, send)


@pytest.mark.parametrize("code", [errno.EOPNOTSUPP, errno.EINVAL, 0])
def test_any_refusal_of_a_plain_uc_qp_means_that_there_is_no_uc(code):
    why = diagnosed(case_of(head="qp: {type: UC}"), "qp", code, lambda asked: asked["type"] == QPType.UC)
    assert why == declines.Why(lacking="UC")


def test_a_refusal_that_nothing_explains_stays_a_finding():
    assert diagnosed(case_of(), "qp", errno.EINVAL) == declines.Why()
    assert diagnosed(case_of(), "qp", errno.ENOMEM, lambda asked: True) == declines.Why()


def test_limits_that_show_only_in_the_run():
    inline = diagnosed(case_of(head="qp: {max_inline_data: 400}"), "qp", errno.EINVAL)
    assert inline.lacking == "max_inline_data of 400"
    deep = diagnosed(case_of(), "qp", errno.EINVAL, filled={"max_recv_wr": 127}, max_qp_wr=99)
    assert deep.lacking == "max_qp_wr of 127, where the device has 99"
    pages = diagnosed(case_of(head="server: {frmr: {fast_mr: 9}}"), "fast_mr", errno.ERANGE)
    assert pages.lacking == "max_fast_reg_page_list_len of 9"


def test_each_witness_is_a_bundled_case_that_needs_its_feature(bundled):
    window = bundled["device/advertised-type_2_windows"]
    assert capabilities.witness(diagnosed(window, "mw", errno.EOPNOTSUPP).absent) == window.id
    assert capabilities.missing(window, devices(device_cap_flags_ex=int(DeviceCap.MEM_WINDOW))) == "type 2 windows"
    binding = bundled["device/builder-bind_mw"]
    why = diagnosed(binding, "qp", errno.EOPNOTSUPP, lambda asked: asked.get("send_ops", 0) & SendOps.BIND_MW)
    assert capabilities.witness(why.absent) == binding.id
    bare = devices(device_cap_flags_ex=0, atomic_cap=0, max_srq=0, max_mcast_grp=0)
    for feature in ("type 1 windows", "fast registration", "SRQs", "multicast", "atomics"):
        assert capabilities.missing(bundled[capabilities.witness(feature)], bare) == feature


@pytest.mark.parametrize(
    ("selected", "refused_too", "blamed"),
    [(True, True, "device/advertised-srqs"), (True, False, "srq/query"), (False, True, "srq/query")],
)
def test_cases_point_only_to_a_witness_that_runs_and_fails(bundled, selected, refused_too, blamed):
    session = Session(SimpleNamespace(link=None), Policy(selected=bundled.get if selected else {}.get))
    session._stage = SimpleNamespace(surveyed=devices)
    session._try = lambda case: (None, None, "SRQs" if refused_too else None)
    assert [session._witness("SRQs", bundled[each]) for each in ("srq/query", "srq/resize")] == [blamed] * 2


def test_libfabric_has_no_immediate_data_on_iwarp_either():
    case = case_of("[server.post_recv: {as: message}, client.send: {imm: 1}, server.poll: message]", "fabric: read")
    assert capabilities.missing(case, invented_devices("iWARP")) == "immediate data"
    assert capabilities.missing(case, invented_devices("another transport")) is None


def test_on_the_link_a_completion_may_wait_behind_every_packet_that_was_posted():
    head = "qp: {path_mtu: 256, timeout: 0}\nclient: {buf: {mr: 64K}}\nserver: {pool: {mr: 64K}}"
    posts = "client.post_write: {local: buf, remote: pool, signaled: false}, client.post_write: {remote: pool, as: x}"
    direct, relayed = (
        operation_of(case_of(f"[{first}{posts}, client.poll: x]", head), devices(), "poll")[1].arguments["timeout"]
        for first in ("", "link.drop: client, ")
    )
    assert relayed > 256 * 0.02 + 2 and relayed > direct
