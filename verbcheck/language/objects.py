"""Reads the declarations of objects, into the steps that make them."""

from __future__ import annotations

from typing import Any

from verbcheck.language import transports
from verbcheck.language.model import Create, Object, Range, Step
from verbcheck.language.scope import IMPLICIT, Scope
from verbcheck.language.vocabulary import OBJECTS
from verbcheck.yamlfile.nodes import Mapping, Node, Scalar
from verbcheck.yamlfile.problems import Place, unknown
from verbcheck.yamlfile.types import mapping

_KINDS = list(OBJECTS)
#: The key that gives an object's kind holds this argument.
_MAIN = {"cq": "cqe", "srq": "max_wr", "qp": "type", "memory": "size", "mr": "over", "mw": "type", "fast_mr": "pages"}
_DEFAULTS: dict[str, dict[str, Any]] = {"cq": {"cqe": 64}, "srq": {"max_sge": 1}, "mr": {"access": 0}}


def kind_of(name: Scalar, node: Node) -> str:
    if name.text in IMPLICIT:
        return name.text
    declaration = mapping(node, "a declaration such as {mr: 4K}")
    kinds = [kind for kind in _KINDS if declaration.get(kind)]
    if not kinds:
        first = declaration.pairs[0][0] if declaration.pairs else name
        raise first.place.problem(unknown("unknown kind of object", first.text, _KINDS))
    return kinds[-1]


def rank(kind: str, node: Node) -> tuple[int, bool]:
    """Sorts objects so that each comes after those that it can name."""
    if kind in ("xrcd", "qp") and isinstance(node, Mapping):
        return _KINDS.index(kind), bool(node.get("same_as") or node.get("open"))
    return _KINDS.index(kind), kind == "mr" and str(mapping(node, "").get("mr"))[:1].isidentifier()


def base(kind: str, node: Node) -> str:
    """The name of the object that this one is made over or from, if it has one."""
    key = {"mr": "mr", "xrcd": "same_as"}.get(kind)
    named = node.get(key) if key and isinstance(node, Mapping) else None
    return str(named or "").partition("(")[0].strip()


def declare(scope: Scope, name: Scalar, node: Node, kind: str, defaults: dict[str, Any]) -> Object:
    """`defaults` holds the head's `api` and QP settings."""
    full_name = f"{scope.peer}.{name.text}" if name.text in IMPLICIT else name.text
    if name.text not in IMPLICIT or full_name in scope.objects:
        scope.claim(name.text, name.place)
    scope.spoiled.add(name.text)
    args = OBJECTS[kind].record.read(node, scope)
    if (main := args.pop(kind, None)) is not None and kind in _MAIN:
        args[_MAIN[kind]] = main
    inherited = {"qp": defaults, "cq": {"api": defaults.get("api")}}.get(kind, {})
    given = frozenset({*inherited, *args})
    args = {**_DEFAULTS.get(kind, {}), **inherited, **args}
    if kind in ("srq", "qp", "mr", "mw", "fast_mr"):
        args.setdefault("pd", f"{scope.peer}.pd")
    declared = Object(name.place, scope.peer, kind, full_name, args, given=given)
    if isinstance(args.get("over"), int):
        args["size"] = args.pop("over")
    if "size" in args:
        args["index"] = sum("size" in each.args for each in scope.objects.values())
        declared.span = Range(full_name, 0, args["size"], full_name, 0)
        if kind == "mr":
            args["over"] = declared.span
    elif kind == "mr":
        declared.span = args["over"]._replace(name=full_name, start=0)
    transports.declare(scope, declared)
    scope.objects[full_name] = declared
    return declared


def buffer_step(declared: Object) -> list[Step]:
    if "size" not in declared.args:
        return []
    return [_step(declared.place, declared, "memory", {name: declared.args[name] for name in ("size", "index")})]


def creation_step(declared: Object) -> list[Step]:
    """A QP's arguments are filled in later, from what the case does with it."""
    if declared.kind == "memory":
        return []
    args = {name: value for name, value in declared.args.items() if name not in ("size", "index", "api")}
    if declared.kind == "cq":
        args["extended"] = declared.args["api"] == "extended"
    return [_step(declared.place, declared, declared.kind, {} if declared.kind == "qp" else args)]


def _step(place: Place, declared: Object, verb: str, args: dict[str, Any]) -> Step:
    return Create(place, declared.peer, verb, {"name": declared.name, **args}, f"{declared.peer}.create", declared.name)
