"""The C that builds and posts work requests."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from verbcheck.language.model import Post, Request, Step
from verbcheck.program.posts import BUILDERS, MEMBERS
from verbcheck.repro import transports
from verbcheck.repro.source import Source, constant
from verbcheck.repro.syntax import Block, Line, Lines, Members, Store, plus
from verbs.enums import Access, PlacementType, SelectivityLevel, SendFlags

_NUMBERS = ("rkey", "invalidate_rkey", "compare", "swap", "add", "value", "remote_qpn", "qkey")


def address_handle(c: Source, request: Request) -> str:
    return c.variable((request, "ah"), f"{request.peer}_ah", "struct ibv_ah *")


def completion(c: Source, request: Request) -> str:
    """Kept for a request that replies to it."""
    return c.variable((request, "wc"), f"{request.name or 'question'}_wc", "struct ibv_wc")


def _new_key(c: Source, request: Request) -> str:
    """Where a type 2 bind keeps the key that it gives."""
    window = request.args["mw"]
    if not c.is_live(window, "rkey"):
        return c.fact(window, "rkey")
    return c.fact(request.name, "rkey") if request.name else c.variable("new key", "new_rkey", "uint32_t")


def _operands(c: Source, request: Request) -> dict[str, str]:
    args = request.args
    operands = {name: c.value(args[name]) for name in _NUMBERS if name in args}
    if "imm_data" in args:
        operands["imm_data"] = f"htonl({c.value(args['imm_data'])})"
    if "remote" in args:
        operands["remote"] = c.value(args["remote_addr"]) if "remote_addr" in args else c.address(args["remote"])
    if request.verb == "flush":
        operands["remote_length"] = str(args["remote"].length)
        operands["placement"] = constant(PlacementType, args["placement"])
        operands["selectivity"] = constant(SelectivityLevel, args["selectivity"])
    if request.verb == "bind":
        operands |= {"mw": c.handle(args["mw"]), "rkey": _new_key(c, request), "bind_info": "bind_info"}
    if "path" in args:
        operands["ah"] = address_handle(c, request)
        if args["path"].reply_to:
            operands["remote_qpn"] = f"{completion(c, args['path'].reply_to)}.src_qp"
    return operands


def _bind_info(c: Source, request: Request) -> Members:
    args = request.args
    length = c.value(args["over_length"]) if "over_length" in args else args["over"].length
    extent = {"addr": c.address(args["over"]), "length": length}
    return {"mr": c.handle(args["mr"]), **extent, "mw_access_flags": constant(Access, args["access"])}


def _addressing(c: Source, request: Request) -> Lines:
    if "path" not in request.args:
        return
    path, pd, ah = request.args["path"], c.handle(request.args["ah_pd"]), address_handle(c, request)
    if path.reply_to:
        grh = f"(struct ibv_grh *)({c.pointer(path.reply_to.args['local'][0].range)})"
        yield Store(ah, f"NEW(ibv_create_ah_from_wc({pd}, &{completion(c, path.reply_to)}, {grh}, path.port_num))")
    elif c.value(path) == "path":
        yield Store(ah, f"NEW(ibv_create_ah({pd}, &path))")
    else:
        yield from (Store("ah_attr", c.value(path)), Store(ah, f"NEW(ibv_create_ah({pd}, &ah_attr))"))


def _bound(c: Source, request: Request, key: str) -> Lines:
    args = request.args
    yield from c.learn(args["mw"], {"addr": "0" if args["access"] & Access.ZERO_BASED else c.address(args["over"])})
    if request.name and key != c.fact(request.name, "rkey"):
        yield from c.learn(request.name, {"rkey": key})


def _with_key(c: Source, request: Request, lines: Iterable[Line]) -> list[Line]:
    if request.verb != "bind":
        return list(lines)
    old, key = c.fact(request.args["mw"], "rkey"), _new_key(c, request)
    byte = request.args.get("key_byte")
    new = f"ibv_inc_rkey({old})" if byte is None else f"({old} & ~0xff) | {c.value(byte)}"
    return [Store(key, new), *lines, *_bound(c, request, key)]


def _scatter_list(c: Source, request: Request, alone: bool) -> tuple[list[Line], str, str]:
    """What comes before the request, its `sg_list` and its `num_sge`."""
    args, local = request.args, request.args.get("local")
    if request.verb == "atomic_write":
        value = c.variable((request, "value"), "new_value", "uint64_t")
        name = c.variable((request, "sges"), "sges", "struct ibv_sge")
        return [Store(value, c.value(args["value"])), Store(name, [f"{{ (uintptr_t)&{value}, 8, 0 }}"])], name, "1"
    if not local:
        return [], "NULL", "0"
    entries = list(map(c.value, local))
    if "length" in args:
        entries = [f"{{ {c.address(local[0].range)}, {c.value(args['length'])}, {c.value(local[0].lkey)} }}"]
    if "entries" in args:
        name, count = c.variable((request, "sges"), "sges", "struct ibv_sge *"), c.value(args["entries"])
        return [Store(name, f"repeated((struct ibv_sge){entries[0]}, {count})")], name, count
    if alone and len(entries) == 1:
        return [], f"&(struct ibv_sge){entries[0]}", "1"
    name = c.variable((request, "sges"), "sges", "struct ibv_sge")
    return [Store(name, entries)], name, str(len(entries))


def _members(c: Source, request: Request, sg_list: str, num_sge: str) -> Members:
    members: Members = {"wr_id": c.wr_ids.of(request)}
    entries = {"sg_list": sg_list, "num_sge": num_sge} if sg_list != "NULL" else {}
    if request.verb == "recv":
        return members | entries
    operands, flags = _operands(c, request), request.args["flags"]
    flags |= SendFlags.INLINE if request.verb == "atomic_write" else 0
    members["opcode"] = f"IBV_WR_{request.wr_opcode}"
    members |= ({"send_flags": constant(SendFlags, flags)} if flags else {}) | entries
    members |= {member: operands[name] for member, name in MEMBERS[request.verb].items() if name in operands}
    if request.verb == "bind":
        members["bind_mw.bind_info"] = f"{{ {', '.join(map(str, _bind_info(c, request).values()))} }}"
    if "srqn" in request.args:
        members["qp_type.xrc.remote_srqn"] = c.value(request.args["srqn"])
    return members


def _overwrite(c: Source, request: Request) -> Lines:
    for segment in request.args["local"] if request.args.get("overwrite") else ():
        yield f"memset({c.pointer(segment.range)}, 0, {segment.range.length});"


def _built(c: Source, request: Request) -> Lines:
    args, operands = request.args, _operands(c, request)
    flags = args["flags"] & ~(0 if args.get("inline_flag", True) else int(SendFlags.INLINE))
    if request.verb == "bind":
        yield Store("bind_info", _bind_info(c, request))
    yield f"qpx->wr_id = {c.wr_ids.of(request)};"
    yield f"qpx->wr_flags = {constant(SendFlags, flags)};"
    builder, *names = BUILDERS[request.wr_opcode]
    by_address = {"value": "&(uint64_t){{ {} }}", "bind_info": "&{}"}
    arguments = [by_address.get(name, "{}").format(operands[name]) for name in names]
    yield f"ibv_{builder}({', '.join(['qpx', *arguments])});"
    yield from transports.setters(c, request, operands)
    if "qkey" in operands:
        yield "ibv_wr_set_ud_addr(qpx, {ah}, {remote_qpn}, {qkey});".format(**operands)
    if "local" in args:
        yield from _data(c, request)


def _data(c: Source, request: Request) -> Lines:
    args, local = request.args, request.args["local"]
    lengths = [c.value(args["length"]) if "length" in args else c.extent(each)[1] for each in local]
    if args["flags"] & SendFlags.INLINE:
        starts = [c.pointer(each.range) if each.addr is None else f"(void *){each.addr:#x}" for each in local]
        buffers = [f"{start}, {length}" for start, length in zip(starts, lengths)]
        if len(buffers) == 1:
            yield f"ibv_wr_set_inline_data(qpx, {buffers[0]});"
        else:
            name = c.variable((request, "data"), "pieces", "struct ibv_data_buf") if buffers else "NULL"
            yield from [Store(name, [f"{{ {each} }}" for each in buffers])] * bool(buffers)
            yield f"ibv_wr_set_inline_data_list(qpx, {len(buffers)}, {name});"
        yield from _overwrite(c, request)
        return
    before, sg_list, num_sge = _scatter_list(c, request, alone=True)
    if num_sge == "1":
        yield f"ibv_wr_set_sge(qpx, {c.value(local[0].lkey)}, {c.extent(local[0])[0]}, {lengths[0]});"
    else:
        yield from (*before, f"ibv_wr_set_sge_list(qpx, {num_sge}, {sg_list});")


def _repeated(c: Source, step: Step, request: Request, body: list[Line]) -> list[Line]:
    """A step that waits for each completion has its own loop."""
    looped = isinstance(step, Post) and request.repeat != 1
    return [Block(f"for (int i = 0; i < {times(c, request)}; i++)", body)] if looped else body


def times(c: Source, request: Request) -> str:
    signed = isinstance(request.repeat, int) or request.repeat.field.startswith(("max_", "cqe"))
    return c.value(request.repeat) if signed else f"(int)({c.value(request.repeat)})"


def _count(c: Source, requests: Sequence[Request], more: int = 0) -> str:
    """How many there are with their repeats, as an expression."""
    fixed = sum(each.repeat for each in requests if isinstance(each.repeat, int)) + more
    open_ended = " + ".join(c.value(each.repeat) for each in requests if not isinstance(each.repeat, int))
    return plus(open_ended, fixed) if open_ended else str(fixed)


def _is_list(step: Step) -> bool:
    return isinstance(step, Post) and (len(step.requests) > 1 or step.requests[0].repeat != 1)


def _listed(c: Source, step: Step) -> Lines:
    name = "recv_wr" if step.requests[0].verb == "recv" else "wr"
    if not _is_list(step):
        before, *entries = _scatter_list(c, step.requests[0], alone=True)
        yield from (*before, *_with_key(c, step.requests[0], [Store(name, _members(c, step.requests[0], *entries))]))
        return
    yield Store(f"{name}s", f"calloc({_count(c, step.requests)}, sizeof(*{name}s))")
    for position, request in enumerate(step.requests):
        looped = request.repeat != 1
        before, *entries = _scatter_list(c, request, alone=not looped)
        this, following = (_count(c, step.requests[:position], more) + " + i" * looped for more in (0, 1))
        members = _members(c, request, *entries)
        if looped or request is not step.requests[-1]:
            members["next"] = f"&{name}s[{following}]"
        element = Store(f"{name}s[{this.removeprefix('0 + ')}]", members)
        yield from (*before, *_repeated(c, step, request, _with_key(c, request, [element])))
    if step.requests[-1].repeat != 1:
        yield f"{name}s[{_count(c, step.requests, -1)}].next = NULL;"


def _is_built(c: Source, step: Step) -> bool:
    first = step.requests[0]
    return first.verb not in ("recv", "bind_mw") and c.case.objects[first.queue].args.get("api") == "extended"


def bad_wr(c: Source, step: Post) -> str | None:
    """The condition that a refused post has named the right request, if its call names one."""
    if _is_built(c, step) or step.requests[0].verb == "bind_mw":
        return None
    name = "recv_wr" if step.requests[0].verb == "recv" else "wr"
    return f"bad_{name} == &{name}" + f"s[{_count(c, step.requests[: step.bad_wr])}]" * _is_list(step)


def addresses(c: Source, step: Step) -> Lines:
    for request in step.requests:
        yield from _addressing(c, request)


def post(c: Source, step: Step, judged: Callable[[str], Lines], sure: bool) -> Lines:
    """`judged` makes the call. Unless it is `sure` to succeed, that leaves the errno in `ret`."""
    first, abort = step.requests[0], isinstance(step, Post) and step.abort
    queue = c.handle(first.queue)
    if first.verb == "bind_mw":
        window, flags = c.handle(first.args["mw"]), constant(SendFlags, first.args["flags"])
        info = {f"bind_info.{name}": value for name, value in _bind_info(c, first).items()}
        yield Store("mw_bind", {"wr_id": c.wr_ids.of(first), "send_flags": flags, **info})
        yield from judged(f"ibv_bind_mw({queue}, {window}, &mw_bind)")
        yield from c.learn(first.args["mw"], {"rkey": f"{window}->rkey"})
        yield from _bound(c, first, f"{window}->rkey")
        return
    if _is_built(c, step):
        yield from (Store("qpx", f"ibv_qp_to_qp_ex({queue})"), "ibv_wr_start(qpx);")
        for request in step.requests:
            yield from _repeated(c, step, request, _with_key(c, request, _built(c, request)))
        yield from ["ibv_wr_abort(qpx);"] if abort else judged("ibv_wr_complete(qpx)")
    elif not abort:
        name = "recv_wr" if first.verb == "recv" else "wr"
        verb = "send" if first.verb != "recv" else "recv" if c.case.objects[first.queue].kind == "qp" else "srq_recv"
        yield from _listed(c, step)
        yield from [f"bad_{name} = NULL;"] * (isinstance(step, Post) and not sure)
        yield from judged(f"ibv_post_{verb}({queue}, {f'{name}s' if _is_list(step) else f'&{name}'}, &bad_{name})")
        for request in step.requests:
            yield from _overwrite(c, request) if request.verb != "recv" and "local" in request.args else ()
    binds = {each.args["mw"]: each for each in step.requests if each.verb == "bind" and not abort}
    rekeyed: list[Line] = [f"{c.handle(window)}->rkey = {_new_key(c, each)};" for window, each in binds.items()]
    yield from rekeyed if sure else [Block("if (!ret)", rekeyed)]
