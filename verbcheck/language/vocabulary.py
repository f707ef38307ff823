"""Every word of the language. The validator, the JSON Schema and docs/reference.md all come from here."""

from __future__ import annotations

from dataclasses import dataclass, field

from verbcheck.language.model import PEERS
from verbcheck.language.packets import KINDS
from verbcheck.language.values import (
    ACCESS,
    COUNT,
    FIELDS,
    MAX_BUFFER,
    QP_TYPE,
    STATE,
    U64,
    Bytes,
    Expectation,
    Flags,
    Mtu,
    Name,
    NewName,
    Quantity,
    RequestName,
    Size,
    SizeOrBytes,
    Wanted,
    words,
)
from verbcheck.yamlfile.types import Boolean, Choice, Field, Integer, ListOf, Record, Text, Type
from verbs import abi, enums

Fields = dict[str, Field]


@dataclass
class Word:
    name: str
    doc: str
    args: Fields
    #: The argument that a bare value stands for.
    main: str | None = None
    #: For a work request: its opcode, and that of its completion.
    opcodes: tuple[str, str] | None = None
    #: What `attr` may ask of the result.
    attr: Fields = field(default_factory=dict)
    #: The backends besides user verbs that have it.
    also: tuple[str, ...] = ()
    #: The argument that names an object whose quantities its result holds.
    refreshes: str | None = None

    def __post_init__(self) -> None:
        self.record = Record(self.name, self.args, self.main)


def _table(*entries: Word) -> dict[str, Word]:
    return {entry.name: entry for entry in entries}


def _flag(doc: str) -> Field:
    return Field(Boolean(), doc)


def _wanted(*names: str) -> Fields:
    return {name: Field(Wanted(COUNT)) for name in names}


_KERNEL, _ALL = ("kernel",), ("kernel", "fabric")
_BYTE, _U64 = Quantity(0, 255), Size(0, U64)
_LKEY, _RKEY = Quantity(key="lkey"), Quantity(key="rkey")
API = Field(Choice("API", ("classic", "extended")), "`extended` posts with ibv_wr_* and polls with ibv_start_poll")
_PD: Fields = {"pd": Field(Name("pd"), "default: the peer's own")}
_QP: Fields = {"qp": Field(Name("qp"), "default: the peer's own")}
_CQ: Fields = {"cq": Field(Name("cq"), "default: the peer's own")}
_SRQ: Fields = {"srq": Field(Name("srq"), required=True)}

_PRIORITY: Fields = {
    "sl": Field(Size(0, 15), "the address's service level; default 0"),
    "traffic_class": Field(Size(0, 255), "default 0; any other gives the address a GRH"),
}
#: The attributes that are parts of ah_attr.
OF_PATH = ("sgid_index", *_PRIORITY)
QP_ATTRIBUTES: Fields = {
    "access": Field(ACCESS, "qp_access_flags; default: the remote rights that the QP's type has"),
    "path_mtu": Field(Mtu(), "default: the smaller active MTU of the two ports"),
    "timeout": Field(_BYTE, "default 15, which is 134 ms"),
    "retry_cnt": Field(_BYTE, "default 6"),
    "rnr_retry": Field(_BYTE, "default 6"),
    "min_rnr_timer": Field(_BYTE, "default 12"),
    "max_rd_atomic": Field(_BYTE, "default 4, or less if a device allows less"),
    "max_dest_rd_atomic": Field(_BYTE, "default: as max_rd_atomic's"),
    "sq_psn": Field(COUNT, "default: a number of this case's own"),
    "rq_psn": Field(COUNT, "default: the other end's sq_psn"),
    "qkey": Field(COUNT, "default 0x1EE7C0DE"),
    "dest_qp_num": Field(COUNT, "default: the other end's"),
    "port_num": Field(_BYTE, "default: the target's port"),
    "pkey_index": Field(Quantity(0, 0xFFFF), "default 0"),
    "sgid_index": Field(_BYTE, "default: the target's GID"),
    **_PRIORITY,
}
QP_SETTINGS: Fields = {
    "type": Field(QP_TYPE, "default RC"),
    "state": Field(STATE, "how far set-up takes it; default RTS, or RESET if it has no other end"),
    "api": API,
    "sq_sig_all": _flag("every request completes"),
    "max_send_wr": Field(COUNT, "default 16"),
    "max_recv_wr": Field(COUNT, "default 16"),
    "max_send_sge": Field(COUNT, "default: what the case uses"),
    "max_recv_sge": Field(COUNT, "default: what the case uses"),
    "max_inline_data": Field(COUNT, "default: what the case uses"),
    **QP_ATTRIBUTES,
}

# An object's kind is the last of these that is among its keys, and objects are made in this order.
OBJECTS = _table(
    Word("pd", "A protection domain.", {"pd": Field(Choice("value", ("new",)))}, also=_ALL),
    Word(
        "xrcd",
        "An XRC domain, opened on a file of its own.",
        {
            "xrcd": Field(Choice("value", ("new",))),
            "same_as": Field(Name("xrcd"), "open it on that one's file instead"),
            "exclusive": _flag("O_EXCL"),
        },
    ),
    Word(
        "cq",
        "A completion queue.",
        {
            "cq": Field(COUNT, "its size; default 64"),
            "channel": _flag("give it a completion channel"),
            "comp_vector": Field(COUNT, "default 0"),
            "api": API,
        },
        also=_ALL,
    ),
    Word(
        "srq",
        "A shared receive queue.",
        {
            "srq": Field(COUNT, "max_wr"),
            "max_sge": Field(COUNT, "default 1"),
            **_PD,
            "xrcd": Field(Name("xrcd"), "makes it an XRC SRQ, whose number is `NAME.srq_num`"),
            "cq": Field(Name("cq"), "XRC: where its receives complete; default: the peer's own"),
        },
    ),
    Word(
        "qp",
        "A queue pair.",
        {
            "qp": Field(QP_TYPE, "its type"),
            "to": Field(Text(), "the QP at its other end; say it on either"),
            **_PD,
            **_CQ,
            "recv_cq": Field(Name("cq"), "default: `cq`"),
            "srq": Field(Name("srq")),
            **QP_SETTINGS,
            "xrcd": Field(Name("xrcd"), "XRC_RECV: its domain"),
            "open": Field(COUNT, "XRC_RECV: with ibv_open_qp, another handle of the QP that has this number"),
            "dc_key": Field(_U64, "DCT: its access key; default: a number of 64 bits"),
            "log_num_concurent": Field(Integer(0, 16), "DCI: it has 2 to this power streams"),
            "log_num_errored": Field(Integer(0, 16), "DCI: bounds the streams that may be in error"),
        },
        also=_ALL,
    ),
    Word("memory", "A buffer that is not registered.", {"memory": Field(Size(0, MAX_BUFFER), "its size")}, also=_ALL),
    Word(
        "mr",
        "A memory region, over a buffer of its own or over part of another.",
        {
            "mr": Field(SizeOrBytes()),
            "access": Field(ACCESS, "default: none"),
            "iova": Field(_U64, "the address that requests use for its first byte"),
            "cycles": Field(Size(0, 1 << 20), "register and deregister it this many times first"),
            **_PD,
        },
        also=_ALL,
    ),
    Word("mw", "A memory window.", {"mw": Field(Integer(1, 2), "its type"), **_PD}),
    Word(
        "fast_mr",
        "A region for fast registration. Its peer's objects are then in the kernel.",
        {"fast_mr": Field(Integer(1, 1024), "how many pages it can map"), **_PD},
        also=_KERNEL,
    ),
)

_SEGMENT = Record(
    "an entry",
    {"range": Field(Bytes(), required=True), "lkey": Field(_LKEY), "addr": Field(_U64), "length": Field(COUNT)},
    "range",
)
_NAMED: Fields = {
    "as": Field(NewName(), "names the request, and the key that it returns"),
    "repeat": Field(Quantity(1, 100_000), "do it this many times"),
}
SENT: Fields = {
    **_QP,
    **_NAMED,
    "signaled": _flag("default true"),
    "fence": _flag("IBV_SEND_FENCE"),
}
LOCAL: Fields = {
    "local": Field(
        ListOf(_SEGMENT), "a range, or a list of ranges and of `{range, lkey, addr, length}`; default: no bytes"
    ),
    "lkey": Field(_LKEY, "default: the region's own"),
    "length": Field(COUNT, "use just this much of one `local` range, such as `port.mtu`"),
    "entries": Field(Quantity(0, 4096), "repeat one `local` range this many times, such as `qp.max_send_sge`"),
}
_ROUTED: Fields = {
    "to": Field(Text(), "UD, SRD, DCI: the receiving QP, or on UD `multicast`; default: the QP's other end"),
    "qkey": Field(COUNT, "UD, SRD: default: the receiver's"),
    "srqn": Field(COUNT, "XRC: the SRQ's number; default: that of the one SRQ in the target's domain"),
    "dc_key": Field(_U64, "DCI: default: the DCT's"),
    "stream": Field(Integer(0, 0xFFFF), "DCI: the stream_id"),
}
REMOTE: Fields = {
    "remote": Field(Bytes("other"), required=True),
    "rkey": Field(_RKEY, "default: that of the region or window that `remote` names"),
    "remote_addr": Field(_U64, "any address, to be sent in place of that of `remote`"),
    **_ROUTED,
}
_PAYLOAD: Fields = {
    **LOCAL,
    "imm": Field(_RKEY, "immediate data: a number or a key"),
    "solicited": _flag("IBV_SEND_SOLICITED"),
    "inline": _flag("the data goes in the request, and needs no key"),
    "inline_flag": _flag("false leaves IBV_SEND_INLINE out of wr_flags"),
    "overwrite": _flag("zero the inline data's source as soon as it has been handed over"),
}
_TAG: Fields = {"tag": Field(_U64, "libfabric only")}
_KEY_BYTE: Fields = {"key_byte": Field(_BYTE, "the key's low byte; default: one more than before")}

REQUESTS = _table(
    Word(
        "send",
        "Send a message.",
        {
            **_PAYLOAD,
            "invalidate": Field(_RKEY, "the key that the receiver invalidates"),
            **_ROUTED,
            "reply_to": Field(RequestName(), "UD: address it from this receive's completion and GRH"),
            "ah_pd": Field(Name("pd"), "UD: the address handle's PD; default: the QP's"),
            **_PRIORITY,
            **_TAG,
            **SENT,
        },
        opcodes=("SEND", "SEND"),
        also=_ALL,
    ),
    Word("write", "RDMA write.", {**_PAYLOAD, **REMOTE, **SENT}, opcodes=("RDMA_WRITE", "RDMA_WRITE"), also=_ALL),
    Word("read", "RDMA read.", {**LOCAL, **REMOTE, **SENT}, opcodes=("RDMA_READ", "RDMA_READ"), also=_ALL),
    Word(
        "compare_swap",
        "Atomic compare and swap.",
        {
            **LOCAL,
            **REMOTE,
            "compare": Field(_U64, "default: what `remote` held at first"),
            "swap": Field(_U64, "default 0x0123456789ABCDEF"),
            **SENT,
        },
        opcodes=("ATOMIC_CMP_AND_SWP", "COMP_SWAP"),
    ),
    Word(
        "fetch_add",
        "Atomic fetch and add.",
        {**LOCAL, **REMOTE, "add": Field(_U64, "default 1"), **SENT},
        opcodes=("ATOMIC_FETCH_AND_ADD", "FETCH_ADD"),
    ),
    Word(
        "atomic_write",
        "Write eight bytes at once.",
        {**REMOTE, "value": Field(_U64, "default 0x0123456789ABCDEF"), **SENT},
        opcodes=("ATOMIC_WRITE", "ATOMIC_WRITE"),
    ),
    Word(
        "flush",
        "ibv_wr_flush: have the earlier writes to `remote` placed. It needs `api: extended`.",
        {
            **REMOTE,
            "placement": Field(Flags(words(enums.PlacementType, "placement type", lower=True)), "default `global`"),
            "selectivity": Field(words(enums.SelectivityLevel, "selectivity level", lower=True), "default `range`"),
            **SENT,
        },
        opcodes=("FLUSH", "FLUSH"),
    ),
    Word(
        "bind",
        "Bind a window. Afterwards `win(0..8)` means the window's own first bytes, with its current key.",
        {
            "mw": Field(Name("mw"), required=True),
            "over": Field(Bytes(), required=True),
            "over_length": Field(_U64, "any length, to be given in place of that of `over`"),
            "mr": Field(Name("mr"), "default: the region that `over` names"),
            "access": Field(ACCESS, "default: none"),
            "by": Field(Choice("call", ("bind_mw", "post")), "default: ibv_bind_mw for type 1, a posted request for 2"),
            **_KEY_BYTE,
            **SENT,
        },
        opcodes=("BIND_MW", "BIND_MW"),
    ),
    Word(
        "local_inv",
        "Invalidate a key.",
        {"key": Field(_RKEY, required=True), **SENT},
        "key",
        ("LOCAL_INV", "LOCAL_INV"),
        also=_KERNEL,
    ),
    Word(
        "fast_reg",
        "IB_WR_REG_MR. Afterwards `frmr(0..8)` means the registration's own first bytes, with its current key.",
        {
            "mr": Field(Name("fast_mr"), required=True),
            "over": Field(ListOf(Bytes()), "the scatter list", required=True),
            "sg_offset": Field(Size(), "bytes to skip in its first entry"),
            "access": Field(ACCESS, "default: none"),
            "iova": Field(_U64, "default: the address of its first byte"),
            **_KEY_BYTE,
            **SENT,
        },
        opcodes=("REG_MR", "REG_MR"),
        also=_KERNEL,
    ),
    Word(
        "recv",
        "Post a receive.",
        {**LOCAL, **_QP, "srq": Field(Name("srq")), **_TAG, **_NAMED},
        opcodes=("", "RECV"),
        also=_ALL,
    ),
)

_MEMBER = Choice("attribute", (*(name for name in QP_ATTRIBUTES if name not in OF_PATH), "ah_attr"))
_TO: Fields = {"to": Field(Name("qp", anyones=True), "the other end; default: as declared")}
_PAGES: Fields = {"pages": Field(Bytes(), "whole multiples of 64K of its buffer", required=True)}

_PRIVATE: Fields = {"private_data": Field(Size(0, 255), "how many bytes of the peer's own pattern; default 0")}
_OFFER: Fields = {
    **_QP,
    **_PRIVATE,
    "responder_resources": Field(_BYTE, "default 4, or less if a device allows less"),
    "initiator_depth": Field(_BYTE, "default: the same"),
    "rnr_retry_count": Field(_BYTE, "for the other end's sends; default 6"),
    "flow_control": Field(Size(0, 1), "default 0"),
}

CM_CALLS = _table(
    Word(
        "rdma_bind_addr",
        "Bind a new identifier to the target's IP address and a free port. It becomes the peer's listener.",
        {"wildcard": _flag("bind to every address"), "same_port": _flag("ask for the port of the previous listener")},
    ),
    Word("rdma_listen", "Listen on it.", {}),
    Word(
        "rdma_connect",
        "Resolve the route to the other peer's latest listener, take the QP to INIT, and ask for a connection.",
        {**_OFFER, "retry_count": Field(_BYTE, "default 6")},
        "qp",
    ),
    Word("rdma_accept", "Accept the QP's request.", _OFFER, "qp"),
    Word("rdma_reject", "Reject it.", {**_QP, **_PRIVATE}, "qp"),
    Word("rdma_disconnect", "Disconnect the QP's connection.", _QP, "qp"),
    Word("rdma_destroy_id", "Destroy the QP's identifier.", {**_QP, "listener": _flag("the listener instead")}, "qp"),
    Word(
        "cm_event",
        "The next event of the QP's identifier is this one, or expect `silence`. A CONNECT_REQUEST is the listener's, "
        "and gives the QP its identifier.",
        {"event": Field(words(enums.CMEvent, "event"), required=True), **_QP},
        "event",
        attr={
            "status": Field(Size(-4095, 0xFFFF), "default 0, unless the event is a failure"),
            "private_data": Field(Size(0, 255), "just this many bytes of the other peer's pattern, and then zeros"),
            **_wanted(*abi.rdma_conn_param.scalars),
        },
    ),
)

CALLS = _table(
    Word(
        "post",
        "Post several requests in one call. With an errno in `expect`, the step's `bad_wr` names the one refused.",
        {
            "requests": Field(Type(), "a list of `verb: {arguments}`", required=True),
            "abort": _flag("build the batch, then abandon it"),
        },
        "requests",
        also=_ALL,
    ),
    Word(
        "poll",
        "Wait for the completions of these requests.",
        {
            "requests": Field(ListOf(RequestName()), required=True),
            "qp": Field(Name("qp"), "for a receive of an SRQ, the QP that takes it; default: its first"),
            "batch": Field(Integer(1, 1024), "how many to ask for in one poll; default 1"),
            "together": _flag("libfabric: let the other peer make progress meanwhile"),
        },
        "requests",
        also=_ALL,
    ),
    Word("create", "Make one object now: `{name: {declaration}}`.", {}, also=_ALL),
    Word("destroy", "Destroy one object.", {"name": Field(Name(), required=True)}, "name", also=_KERNEL),
    Word("connect", "Take a QP from RESET to RTS.", {**_QP, **_TO, **QP_ATTRIBUTES}, "qp"),
    Word(
        "modify_qp",
        "One ibv_modify_qp, with the attributes that the transition requires and those given.",
        {
            **_QP,
            "state": Field(STATE),
            "cur_state": Field(STATE),
            "en_sqd_async_notify": _flag("ask for SQ_DRAINED"),
            "omit": Field(ListOf(_MEMBER), "required attributes to leave out"),
            **_TO,
            **QP_ATTRIBUTES,
        },
        also=_KERNEL,
    ),
    Word(
        "query_qp",
        "ibv_query_qp. A state is awaited, since errors change it in their own time.",
        _QP,
        "qp",
        attr={
            "state": Field(STATE),
            "cur_state": Field(STATE),
            "access": Field(ACCESS, "of the remote rights"),
            "path_mtu": Field(Mtu()),
            "sq_sig_all": _flag(""),
            **_wanted(*(name for name in QP_ATTRIBUTES if name not in ("access", "path_mtu", "sgid_index"))),
            **_wanted(*FIELDS["qp"][1:], "sq_draining"),
        },
        refreshes="qp",
        also=_KERNEL,
    ),
    Word("query_device", "ibv_query_device.", {}, attr=_wanted(*FIELDS["device"])),
    Word(
        "query_port",
        "ibv_query_port.",
        {"port_num": Field(_BYTE, "default: the target's port")},
        attr=_wanted(*FIELDS["port"][:-1]),
    ),
    Word(
        "query_gid",
        "ibv_query_gid. With no index, it must return the target's GID as ibv_query_gid_table listed it.",
        {"index": Field(COUNT), "extended": _flag("use ibv_query_gid_ex")},
        "index",
    ),
    Word(
        "query_pkey",
        "ibv_query_pkey. `pkey_index` is where ibv_get_pkey_index then finds that P_Key.",
        {"index": Field(COUNT, required=True)},
        "index",
        attr=_wanted("pkey", "pkey_index"),
    ),
    Word("query_cq", "Read the CQ's size.", _CQ, "cq", attr=_wanted("cqe"), refreshes="cq"),
    Word(
        "resize_cq",
        "ibv_resize_cq.",
        {**_CQ, "cqe": Field(COUNT, required=True)},
        "cqe",
        attr=_wanted("cqe"),
        refreshes="cq",
    ),
    Word("req_notify", "ibv_req_notify_cq.", {**_CQ, "solicited_only": _flag("")}, "cq"),
    Word("cq_event", "Wait for an event on the CQ's channel, or expect `silence`.", _CQ, "cq"),
    Word(
        "async_event",
        "Wait for an asynchronous event, or expect `silence`.",
        {
            "event": Field(words(enums.EventType, "event"), required=True),
            "of": Field(Name("qp", "cq", "srq"), "default: the peer's own QP"),
        },
        "event",
    ),
    Word(
        "modify_srq",
        "ibv_modify_srq.",
        {**_SRQ, "max_wr": Field(COUNT), "srq_limit": Field(COUNT)},
        attr=_wanted("max_wr"),
        refreshes="srq",
    ),
    Word("query_srq", "ibv_query_srq.", _SRQ, "srq", attr=_wanted("max_wr", "max_sge", "srq_limit"), refreshes="srq"),
    Word(
        "rereg_mr",
        "ibv_rereg_mr, changing what is given.",
        {
            "mr": Field(Name("mr"), required=True),
            "access": Field(ACCESS),
            "pd": Field(Name("pd")),
            "over": Field(Bytes(), "its new bytes, from whose start the region's ranges count afterwards"),
        },
        refreshes="mr",
    ),
    Word(
        "reset_stream",
        "mlx5dv_dci_stream_id_reset.",
        {**_QP, "stream": Field(Integer(0, 0xFFFF), required=True)},
        "stream",
    ),
    Word(
        "advise_mr",
        "ibv_advise_mr: prefetch pages of on-demand regions.",
        {
            "local": Field(ListOf(_SEGMENT), "as a request's", required=True),
            "lkey": LOCAL["lkey"],
            "advice": Field(words(enums.Advice, "advice", lower=True), "default `prefetch`"),
            "flush": _flag("IBV_ADVISE_MR_FLAG_FLUSH; default true"),
            **_PD,
        },
        "local",
    ),
    Word("unmap", "Unmap pages of the peer's own memory.", _PAGES, "pages"),
    Word("remap", "Map new pages in their place, which nothing has touched and which hold zeros.", _PAGES, "pages"),
    Word("protect", "Make pages read-only.", _PAGES, "pages"),
    Word(
        "attach_mcast",
        "Attach a UD QP to the multicast group. If the case sends to it, a RoCE port also joins it.",
        _QP,
        "qp",
    ),
    Word("detach_mcast", "Detach it.", _QP, "qp"),
    Word(
        "fill",
        "Store a 64-bit number over and over in the peer's own memory.",
        {"local": Field(Bytes(), required=True), "value": Field(_U64, required=True)},
        also=_ALL,
    ),
    Word(
        "exit",
        "End the peer's process, and wait until it is gone.",
        {
            "how": Field(
                Choice("way to exit", ("close", "exit", "kill")),
                "after destroying its objects; with them open; or by SIGKILL",
                required=True,
            )
        },
        "how",
        also=_ALL,
    ),
    *CM_CALLS.values(),
)

_FROM: Fields = {"from": Field(Choice("peer", PEERS), "whose packets; default: both peers'")}
_PACKET = Choice("kind of packet", tuple(KINDS))
_KIND: Fields = {"kind": Field(_PACKET, "only packets of this kind count, such as `write_middle` or `ack`")}
_AFTER: Fields = {**_FROM, **_KIND, "after": Field(Size(), "let this many pass first; default 0")}
_SOME: Fields = {**_AFTER, "count": Field(Size(1), "how many; default 1")}
_SENDER: Fields = {"from": Field(Choice("peer", PEERS), required=True)}
_COUNTED: Fields = {**_SENDER, **_KIND, "packets": Field(Size(), required=True)}
_U24 = Quantity(0, 0xFFFFFF)
#: What a stated packet may be asked to hold.
PACKET_FIELDS: Fields = {
    "psn": Field(_U24),
    "dest_qp": Field(_U24, "such as `NAME.qp_num`"),
    "pkey": Field(Size(0, 0xFFFF)),
    "solicited": _flag("the SE bit"),
    "ack_request": _flag("the AckReq bit"),
    "bytes": Field(COUNT, "the payload's length, without its padding"),
    "pad": Field(Size(0, 3), "PadCnt"),
    "dscp": Field(Size(0, 63), "of the IP header"),
    "va": Field(Quantity(0, U64), "RETH, AtomicETH: such as `pool.addr+64`"),
    "rkey": Field(_RKEY, "RETH, AtomicETH"),
    "dma_length": Field(COUNT, "RETH"),
    "swap_add": Field(_U64, "AtomicETH"),
    "compare": Field(_U64, "AtomicETH"),
    "original": Field(_U64, "AtomicAckETH"),
    "msn": Field(Size(0, 0xFFFFFF), "AETH"),
    "rnr_timer": Field(Size(0, 31), "AETH of an `rnr_nak`"),
    "imm": Field(_RKEY, "ImmDt"),
    "invalidate": Field(_RKEY, "IETH"),
    "qkey": Field(COUNT, "DETH"),
    "src_qp": Field(_U24, "DETH"),
    "srqn": Field(_U24, "XRCETH"),
    "placement": Field(REQUESTS["flush"].args["placement"].type, "FETH"),
    "selectivity": Field(REQUESTS["flush"].args["selectivity"].type, "FETH"),
}

LINK = _table(
    Word("drop", "Lose packets.", _SOME, "from"),
    Word("duplicate", "Deliver packets twice.", _SOME, "from"),
    Word("corrupt", "Change a byte of packets.", _SOME, "from"),
    Word("cut", "Lose every packet until `restore`.", _AFTER, "from"),
    Word("hold", "Keep packets back until `restore`; by default, all.", _SOME, "from"),
    Word("delay", "Delay every packet.", {**_FROM, "ms": Field(Size(0, 1000), required=True)}, "ms"),
    Word("restore", "End all of the above, and deliver what was held.", _FROM, "from"),
    Word("wait", "Wait until a peer has sent this many packets in this case.", _COUNTED),
    Word("count", "Check that it has sent just this many, and stays silent.", _COUNTED),
    Word(
        "sent",
        "The peer sends such a packet, later than the last one stated for it. With `expect: silence`, it sends none.",
        {**_SENDER, "kind": Field(_PACKET, required=True), **PACKET_FIELDS},
    ),
)

LOOP = Word(
    "loop",
    "Play steps several times. The requests that they name, and the objects that they make, are new each time.",
    {
        "times": Field(Size(1)),
        "each": Field(Type(), "in place of `times`: axes like a matrix's, with a round for each combination"),
        "steps": Field(Type(), "a list of steps", required=True),
    },
)

JUDGEMENTS = _table(
    Word(
        "check",
        "Compare memory: `{range: wanted}`, where `wanted` is `untouched`, a range, a list of ranges end to end, a "
        "64-bit number, or `{initial: range}`. `check: effect` says that the latest transfer did what its verb does; "
        "`check: no_effect`, that its destinations are as they were before it.",
        {},
    ),
    Word(
        "compare_keys",
        "Compare two keys.",
        {"key": Field(_RKEY, required=True), "equals": Field(_RKEY), "differs_from": Field(_RKEY)},
    ),
)

#: A fast registration's completion has no name in verbs.h; this is VC_WC_REG_MR.
WC_OPCODES = {**{name: int(opcode) for name, opcode in enums.WCOpcode.__members__.items()}, "REG_MR": 64}

WC = Record(
    "wc",
    {
        "opcode": Field(Choice("opcode", WC_OPCODES, "IBV_WC_")),
        "wc_flags": Field(Flags(words(enums.WCFlags, "flag")), "GRH counts only on UD"),
        "imm_data": Field(_RKEY, "implies WITH_IMM"),
        "invalidated_rkey": Field(_RKEY, "implies WITH_INV"),
        **_wanted("byte_len", "src_qp", "pkey_index"),
    },
)

TRANSPORT = Choice("transport", {"ib": "ib", "iwarp": "iwarp", **Boolean.WORDS})
STEP_OPTIONS: Fields = {
    "expect": Field(Expectation(), "default SUCCESS"),
    "either": Field(Type(), "in place of `expect`: each permitted outcome, or `A or B`, with the steps that follow it"),
    "wc": Field(WC, "fields of the completion"),
    "attr": Field(Type(), "fields of what a query returns"),
    "bad_wr": Field(Text(), "the request that a `post` refuses; default: the first"),
    "only": Field(TRANSPORT, "`ib`, `iwarp`, or false to leave the step out"),
}
