"""Files as people write them, and as nobody should."""

import codecs
import contextlib
import dataclasses
import json

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, WRITE, expand

from verbcheck import bundle, lint, schemas
from verbcheck.judge import deviations
from verbcheck.language import loader
from verbcheck.targets import lab
from verbcheck.yamlfile import nodes
from verbcheck.yamlfile.problems import Place, Problems
from verbcheck.yamlfile.types import number, size_text

SCENARIO = (bundle.SCENARIOS / "mw_type2" / "stale_rkey.yaml").read_text().replace("current bind", "Bindung für 窓")
DEVIATIONS = (bundle.DEVIATIONS / "siw.yaml").read_text()
LAB = "pairs:\n  rack: {server: 'ssh://one/mlx5_0?gid=3', client: 'ssh://two/mlx5_1'}\n  soft: vm:rxe\n"


WRITING = ("place", "source", "scenario", "given")


def meaning(value):
    """Everything but where it was written, and how."""
    if dataclasses.is_dataclass(value):
        value = {each.name: getattr(value, each.name) for each in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: meaning(item) for key, item in value.items() if key not in WRITING}
    return list(map(meaning, value)) if isinstance(value, list | tuple) and not isinstance(value, Place) else value


def dumped(text, **style):
    return yaml.safe_dump(yaml.safe_load(text), sort_keys=False, allow_unicode=True, **style).encode()


WAYS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf16_be_without_bom": lambda text: text.encode("utf-16-be"),
    "markers": lambda text: f"%YAML 1.2\n---\n{text}...\n".encode(),
    "trailing_blanks": lambda text: text.replace("\n", " \t \n").encode(),
    "no_break_spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "no_last_newline": lambda text: text.rstrip().encode(),
    "block": lambda text: dumped(text, default_flow_style=False),
    "quoted": lambda text: dumped(text, default_style='"'),
    "json": lambda text: json.dumps(yaml.safe_load(text)).encode(),
}
READERS = {
    "scenario": (SCENARIO, lambda path: loader.load([path])),
    "deviations": (DEVIATIONS, lambda path: deviations.load([path])),
    "lab": (LAB, lab.load),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", READERS)
def test_every_way_of_saving_means_the_same(tmp_path, kind, way):
    text, read = READERS[kind]
    (folder := tmp_path / "my files").mkdir()
    (folder / "file.yaml").write_text(text, encoding="utf-8")
    (folder / "file.yml").write_bytes(WAYS[way](text))
    assert meaning(read(folder / "file.yml")) == meaning(read(folder / "file.yaml"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("4K", size) for size in ("4096", "0x1000", "4k", "4 KiB", "04096", "'4K'", "2K+2K")),
        ("remote_write", "IBV_ACCESS_REMOTE_WRITE"),
        ("[remote_read, remote_write]", "[REMOTE_WRITE, Remote_Read]"),
        ("{mw: 2}", "{<<: {mw: 1, pd: pd}, mw: 2}"),
        ("[write, read]", "{WRITE: write, read: read}"),
    ],
)
def test_every_spelling_means_the_same(old, new):
    assert old in SCENARIO
    assert meaning(expand(SCENARIO.replace(old, new))) == meaning(expand(SCENARIO))


def test_scalars_are_typed_by_the_schema():
    (case,) = expand(
        WRITE.replace("A write lands", "no").replace("ibv_post_send(3)", "10.10, 010")
        + "    expect: ibv_wc_rem_op_err\n"
    )
    assert (case.title, case.refs, case.steps[0].expect.ib) == ("no", ("10.10", "010"), ("REM_OP_ERR",))


def test_a_list_of_apis_is_the_last_axis():
    long = WRITE.replace("{mr: 64}", "{mr: $size}") + "matrix: {size: [64], api: [classic, extended]}\napi: $api\n"
    short = "api: [classic, extended]\n" + WRITE.replace("{mr: 64}", "{mr: $size}") + "matrix: {size: [64]}\n"
    assert [case.id for case in expand(short)] == ["area/case-64", "area/case-64-extended"]
    assert meaning(expand(short)) == meaning(expand(long))


def test_an_axis_that_names_the_area_is_not_in_the_id_again():
    cases = expand(WRITE.replace("{mr: 64}", "{mr: $size}") + "area: kind$n\nmatrix: {n: [1, 2], size: [64]}\n")
    assert [(case.id, case.scenario.area, case.parameters) for case in cases] == [
        ("kind1/case-64", "kind1", {"size": "64"}),
        ("kind2/case-64", "kind2", {"size": "64"}),
    ]


def problems(text):
    with pytest.raises(Problems) as caught:
        loader.check_unique((case.id, case.place) for case in expand(text))
    return [str(problem).removeprefix("area/case.yaml:") for problem in caught.value.problems]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  buf:", "\tbuf:", "6:1: YAML does not allow a tab here"),
        ("steps:", "title: again\nsteps:", "7:1: the key 'title' is repeated from line 1"),
        ("refs:", "ref:", "2:1: a scenario has no key 'ref'; did you mean 'refs'?"),
        ("client.write", "client.wirte", "8:5: unknown step or option 'client.wirte'; did you mean 'client.write'?"),
        ("local: buf", "local: buff", "8:27: undefined name 'buff'; did you mean 'buf'?"),
        ("{mr: 64}", "{mr: buf}", "6:13: 'buf' is used before it has been made"),
        ("{mr: 64}", "{mr: more}\n  more: {mr: buf}", "6:13: 'more' is used before it has been made"),
        ("local: buf", "as: own, lkey: own, local: buf", "8:35: 'own' is used before it has been made"),
        ("local: buf", "local: pool", "8:27: 'pool' is the server's"),
        ("(0..64)", "(65..129)", "8:40: pool(65..129) is outside its buffer"),
        ("remote_write]", "remote_wrote]", "4:41: unknown right 'remote_wrote'; did you mean 'remote_write'?"),
        ("steps:", "matrix: {size: [1]}\nsteps:", "7:10: the axis 'size' is never used"),
        ("{mr: 64}", "{mr: $size}\nmatrix: {size: [4K, 4096]}", "1:1: two cases have the id area/case-4K"),
        ("steps:", "matrix: {api: classic}\napi: [classic]\nsteps:", "8:6: the matrix has an axis `api` already"),
        ("steps:", "api: [classic, extnded]\nsteps:", "7:6: unknown API 'extnded'; did you mean 'extended'?"),
        ("{mr: 64}", "{mr: 1G}", "6:13: 1G is outside the limits, 0 to 64M"),
        ("  buf:", "  pool: {mr: 1}\n  buf:", "6:3: 'pool' is already defined, at line 4"),
        ("64)}\n", "64)}\n    expect: any\n", "8:5: `any` checks nothing"),
        (
            "64)}\n",
            "64)}\n  - check: {buf: pool}\n",
            "9:18: buf(0..64) has 64 bytes, and what it is compared with has 128",
        ),
        ("64)}\n", "64)}\n  - client.exit: kill\n  - client.send:\n", "10:5: the client has exited, at line 9"),
        ("64)}\n", "64)}\n---\nmore: 1\n", "10:1: a second YAML document"),
    ],
)
def test_a_mistake_gets_its_place_and_its_cause(old, new, message):
    (found,) = problems(WRITE.replace(old, new))
    assert found.startswith(message)


def test_a_region_may_lie_over_another_whatever_their_names():
    layers = "buf: {mr: b(0..64)}\n  b: {mr: c(8..128)}\n  c: {mr: d(8..256)}\n  d: {memory: 256}"
    (case,) = expand(WRITE.replace("buf: {mr: 64}", layers))
    assert case.objects["buf"].span[2:] == (64, "d", 16)


def test_all_mistakes_come_at_once():
    text = WRITE.replace("refs:", "ref:").replace("local: buf", "locl: buf") + "  - server.poll: absent\n"
    assert [found.partition(":")[0] for found in problems(text)] == ["2", "8", "9"]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(25))
AXES = "matrix:\n" + "".join(f"  a{n}: [1, 2, 3, 4]\n" for n in range(30))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x: " + "[" * 100 + "]" * 100, "nested deeper"),
        (BOMB, "limit of 100000 values"),
        (AXES, "limit of 2000 cases"),
        ("x: &x [*x]", "alias"),
    ],
    ids=["nesting", "aliases", "cases", "cycle"],
)
def test_limits(text, message):
    assert message in problems(text)[0]


@pytest.mark.parametrize(
    ("content", "message"), [(b"#" * 300_000, "limit of 256 KiB"), (b"a: 1\nb: f\xfcr", ":2:5: this is not UTF-8")]
)
def test_unreadable_files(tmp_path, content, message):
    (tmp_path / "file.yaml").write_bytes(content)
    with pytest.raises(Problems, match=message):
        loader.load([tmp_path])


@given(st.integers(0, 2**64))
def test_a_number_survives_each_of_its_spellings(value):
    assert number(str(value)) == number(hex(value)) == number(size_text(value)) == value


WORDS = st.sampled_from(
    [*"{}[],:-$&*!|>'\"#\t\n ", "~", "pool", "buf(..)", "-1", "0x", "client.bind", "qp", "<<", "as: x", "\0"]
)
FILES = st.sampled_from(sorted(bundle.SCENARIOS.glob("*/[a-d]*.yaml")))


@given(FILES, st.data())
def test_a_damaged_scenario_loads_or_has_located_problems(path, data):
    text = path.read_text()
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(WORDS) + text[start + data.draw(st.integers(0, 12)) :]
    try:
        assert expand(text)
    except Problems as error:
        assert error.problems and all(1 <= problem.place.line <= text.count("\n") + 2 for problem in error.problems)


@given(
    st.recursive(st.none() | st.integers() | WORDS, lambda inner: st.lists(inner) | st.dictionaries(WORDS, inner)),
    st.data(),
)
def test_any_value_in_any_place_loads_or_has_problems(value, data):
    text, read = data.draw(st.sampled_from([(SCENARIO, None), (DEVIATIONS, deviations.FILE), (LAB, lab.LAB)]))
    parent = tree = yaml.safe_load(text)
    while True:
        key = data.draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        if not (isinstance(parent[key], dict | list) and parent[key] and data.draw(st.integers(0, 3))):
            break
        parent = parent[key]
    parent[key] = value
    with contextlib.suppress(Problems):
        assert read.read(nodes.parse(json.dumps(tree), "file")) if read else expand(json.dumps(tree))


def test_lint_warns_of_weak_scenarios_and_refuses_idle_deviations(tmp_path):
    (tmp_path / "weak.yaml").write_text(WRITE.replace("refs: [ibv_post_send(3)]", "") + "    expect: refused\n")
    (tmp_path / "lab.yaml").write_text(LAB)
    (tmp_path / "known.yaml").write_text(DEVIATIONS.replace("srq/own_queue", "srq/own_queu"))
    report = lint.check([tmp_path])
    assert [warning.message[:24] for warning in report.warnings] == [
        "a `must` needs `refs`: n",
        "nothing checks this refu",
        "this refusal has no cont",
    ]
    assert [error.message for error in report.errors] == [
        "no case matches 'srq/own_queu'; did you mean 'srq/own_queue'?"
    ]


def test_the_json_schemas_take_the_bundled_files_and_refuse_a_misspelling():
    scenario = jsonschema.Draft7Validator(schemas.schema("scenario"))
    scenario.check_schema(scenario.schema)
    for path in sorted(bundle.SCENARIOS.glob("*/*.yaml")):
        assert scenario.is_valid(yaml.safe_load(path.read_text())), path
    for old, new in (("local:", "locl:"), ("client.write", "client.wirte"), ("remote_write]", "remote_wrote]")):
        assert not scenario.is_valid(yaml.safe_load(WRITE.replace(old, new)))
    jsonschema.validate(yaml.safe_load(DEVIATIONS), schemas.schema("deviations"))
    jsonschema.validate(yaml.safe_load(LAB), schemas.schema("lab"))
    assert json.loads((ROOT / "docs" / "scenario.schema.json").read_text()) == scenario.schema


def test_no_step_takes_both_silence_and_success_unless_it_only_observes_or_branches():
    for case in (each for each in loader.load([bundle.SCENARIOS]) if each.level != "observe"):
        deciding = {branch.step for step in case.steps for branch in step.within}
        for step in set(case.steps) - deciding:
            assert not any({"silence", "SUCCESS"} <= set(each) for each in step.expect), case.id


def test_a_driver_is_named_in_any_letter_case(tmp_path):
    (path := tmp_path / "file.yaml").write_text(DEVIATIONS.replace("driver: siw", "driver: SIW"))
    assert "driver: SIW" in path.read_text()
    assert {each.driver for each in deviations.load([path])} == {"siw"}
