"""Finds the conditions in rxe's source, and puts each under a switch."""

from __future__ import annotations

import collections
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from verbcheck.errors import UserError

FILES = ("rxe_req.c", "rxe_resp.c", "rxe_comp.c", "rxe_mr.c", "rxe_mw.c", "rxe_qp.c")
#: In the order of switch.h.
KINDS = ("true", "false", "edge")

_ORDERS = ("<", "<=", ">", ">=")
_BRANCHES = ("if_statement", "while_statement", "do_statement", "for_statement", "conditional_expression")
#: Nothing is evaluated in these, or they are left out of a 64-bit build.
_SKIPPED = ("sizeof_expression", "preproc_else")


@dataclass(frozen=True)
class Mutant:
    #: As switch.h counts.
    number: int
    file: str
    function: str
    #: Its text, with `#2` after it for the second such in its function.
    condition: str
    kind: str
    line: int

    @property
    def key(self) -> str:
        """It outlasts changes elsewhere in the source."""
        return f"{self.file} {self.function}: {self.condition} ; {self.kind}"


def _text(node: Node | None) -> str:
    return " ".join((node.text or b"").decode().split()) if node else ""


def _operator(node: Node) -> str:
    return _text(node.child_by_field_name("operator"))


def _conditions(node: Node, tested: bool = False) -> Iterator[Node]:
    """Each comparison, and whatever else is tested for truth, taken apart at `&&`, `||` and `!`."""
    if node.type in _SKIPPED or node.type == "comment":
        return
    operator = _operator(node) if node.type in ("binary_expression", "unary_expression") else ""
    hint = node.type == "call_expression" and _text(node.child_by_field_name("function")) in ("likely", "unlikely")
    if hint:
        yield from _conditions(node.named_children[1].named_children[0], True)
    elif operator in ("&&", "||", "!") or node.type == "parenthesized_expression":
        for child in node.named_children:
            yield from _conditions(child, tested or bool(operator))
    else:
        if operator in (*_ORDERS, "==", "!=") or (tested and node.type not in ("number_literal", "true", "false")):
            yield node
        condition = node.child_by_field_name("condition") if node.type in _BRANCHES else None
        for child in node.named_children:
            yield from _conditions(child, child == condition)


def _functions(node: Node) -> Iterator[tuple[str, Node]]:
    for child in node.named_children:
        if child.type == "function_definition":
            body, name = child.child_by_field_name("body"), child
            while inner := name.child_by_field_name("declarator"):
                name = inner
            assert body is not None
            yield _text(name), body
        elif child.type not in _SKIPPED:
            yield from _functions(child)


def instrument(sources: Mapping[str, bytes]) -> tuple[dict[str, bytes], list[Mutant]]:
    """The module's sources with every mutant in them."""
    parser, result = Parser(Language(tree_sitter_c.language())), dict(sources)
    mutants: list[Mutant] = []
    site = 0
    for file in FILES:
        # Where, in which order at that place, how many bytes go, and what comes.
        changes: list[tuple[int, int, int, str]] = []
        for function, body in _functions(parser.parse(sources[file]).root_node):
            seen: collections.Counter[str] = collections.Counter()
            for node in _conditions(body):
                if node.has_error:
                    raise UserError(f"{file}:{node.start_point.row + 1}: cannot parse this condition")
                text, operator = _text(node), node.child_by_field_name("operator")
                seen[text] += 1
                text += f" #{seen[text]}" * (seen[text] > 1)
                ordered = operator is not None and _text(operator) in _ORDERS
                changes += [(node.start_byte, site, 0, f"{'COMPARISON' if ordered else 'CONDITION'}({site}, ")]
                changes += [(node.end_byte, -1, 0, ")")]
                if operator and ordered:
                    changes.append((operator.start_byte, site, len(_text(operator)), f", {_text(operator)},"))
                for number, kind in enumerate(KINDS[: 2 + ordered], 3 * site + 1):
                    mutants.append(Mutant(number, file, function, text, kind, node.start_point.row + 1))
                site += 1
        for start, _, length, new in sorted(changes, reverse=True):
            result[file] = result[file][:start] + new.encode() + result[file][start + length :]
    here = Path(__file__).parent
    result["rxe.h"] = f"#define SITES {site}\n".encode() + b"#include <linux/types.h>\n" + result["rxe.h"]
    result["rxe.h"] += (here / "switch.h").read_bytes()
    result["switch.c"] = (here / "switch.c").read_bytes()
    result["Makefile"] += b"rdma_rxe-y += switch.o\n"
    return result, mutants


def site(mutant: int) -> int:
    return (mutant - 1) // len(KINDS)


def switches(mutants: Collection[int]) -> bytes:
    """The value of the module's parameter that has these on, and no other. No two are of one condition."""
    kinds = {site(each): (each - 1) % len(KINDS) + 1 for each in mutants}
    return "".join(str(kinds.get(each, 0)) for each in range(max(kinds, default=0) + 1)).encode()


def reached(digits: str) -> int:
    """From what the module reports, a number with bit N set if mutant N would have changed its condition."""
    return int(digits.strip()[::-1], 8) << 1
