# ruff: noqa: E501
"""Uses of OmegaConf and Hydra, as expressions. `recorded/configs.json` has what the real packages give.

With those installed, `python tests/opdefs/lib/config_cases.py` records them again.
"""

import json
import os
import sys
import tempfile
import warnings
from pathlib import Path

RECORD = Path(__file__).with_name("recorded") / "configs.json"
FILES = {
    "conf/config.yaml": """
defaults:
  - model: small
  - data: images
  - optional local: mine
  - optional tuning: ${model}_${data}
  - experiment: null
  - _self_
  - override hydra/job_logging: disabled
hydra: {run: {dir: 'out/${now:%Y}'}}
lr: 1e-3
model: {depth: 2}
""",
    "conf/late.yaml": "defaults: [_self_, {model: large}]\nmodel: {width: 1, extra: 1}\ndata: {size: 5}",
    "conf/twice.yaml": "defaults: [{model@a: small}, {model@b.c: large}, data/images]\nlr: 1",
    "conf/open.yaml": "defaults: [{model: '???'}]",
    "conf/many.yaml": "defaults: [{calls: [one, two]}]",
    "conf/typed.yaml": "defaults: [schema, _self_]\nwidth: '7'\ninner: {rate: 2}",
    "conf/calls/one.yaml": "one: {n: 1}",
    "conf/calls/two.yaml": "defaults: [one]\ntwo: {n: 2}",
    "conf/model/base.yaml": "_target_: cases.Net\nwidth: 4\ninputs: ${data.size}",
    "conf/model/small.yaml": "defaults: [base, {head: linear}]\nwidth: 8",
    "conf/model/large.yaml": "\ufeffdefaults:\r\n  - base\r\n  - head@top: deep\r\n# wide\r\nwidth: 64\r\n",
    "conf/model/shared.yaml": "defaults: [{/data@_here_: text}, {/calls@_global_.all: one}]",
    "conf/model/head/linear.yaml": "_target_: cases.Net\nwidth: ${..width}",
    "conf/model/head/deep.yaml": "# @package other.place\nsizes: [1, 2]",
    "conf/data/images.yaml": "size: 784",
    "conf/data/text.yaml": "size: 300",
    "conf/tuning/large_text.yaml": "# @package _global_\ntuned: true",
    "conf/experiment/big.yaml": """# @package _global_

defaults:
  - override /model: large
  - override /data: text
lr: 2
model: {width: 65}
""",
}
PRELUDE = """
import copy, dataclasses, enum
from dataclasses import dataclass, field
from typing import Any, Dict, List, Optional

import hydra
from hydra.core.config_store import ConfigStore
from hydra.utils import instantiate
from omegaconf import II, MISSING, DictConfig, ListConfig, OmegaConf as O, open_dict

class Colour(enum.Enum):
    RED = 1

@dataclass
class Inner:
    rate: float = 0.5
    size: int = II("..width")

@dataclass
class Schema:
    width: int = MISSING
    bias: bool = True
    name: Optional[str] = None
    colour: Colour = Colour.RED
    inner: Inner = field(default_factory=Inner)
    sizes: List[int] = field(default_factory=lambda: [1])
    stages: List[Inner] = field(default_factory=list)
    table: Dict[str, float] = field(default_factory=dict)
    free: Any = None

class Net:
    def __init__(self, *args, **kwargs):
        self.args, self.kwargs = args, kwargs

ConfigStore.instance().store(name="schema", node=Schema)
ConfigStore.instance().store(group="model", name="stored", node={"width": 3})
O.register_new_resolver("times", lambda a, b: a * b)
O.register_new_resolver("all", lambda *args: [repr(arg) for arg in args])
O.register_new_resolver("beside", lambda key, *, _parent_: _parent_[key])
O.register_new_resolver("eval", eval)

def compose(name, *overrides):
    with hydra.initialize(config_path="conf", version_base=None):
        return hydra.compose(name, list(overrides))

def after(config, *changes):
    config = O.create(config) if isinstance(config, (dict, list)) else config
    for change in changes:
        change(config)
    return config

def opened(config):
    with open_dict(config):
        config.new = 1

def text(source):
    return O.create({"n": 3, "l": [1, {"x": 2}], "d": {"k": "n"}, "m": "???", "v": source}).v

def shown(value):
    if O.is_config(value):
        return [type(value).__name__, shown(O.to_container(value, resolve=True))]
    if isinstance(value, (Net, Schema, Inner)):
        return [type(value).__name__, shown(vars(value))]
    if isinstance(value, dict):
        return {repr(key): shown(item) for key, item in value.items()}
    return [shown(item) for item in value] if isinstance(value, (list, tuple)) else repr(value)

def outcome(work):
    try:
        return shown(work())
    except Exception as error:
        return type(error).__name__
"""
CASES = r"""
O.create("a: 1e-3\nb: 1.5e3\nc: 010\nd: no\ne: 2020-01-01\nf: 1_000\ng: .5\nh: -1E+2\n1: '1e3'")
"Error" in outcome(lambda: O.create("a: 1\na: 2"))
O.create("b: &b {x: 1}\nc: {<<: *b, x: 2, y: 3}")
(O.create(""), O.create("[1, 2]"), O.create(), O.create((1, (2,))))
O.load("conf/model/large.yaml")
[text(t) for t in ("${n}", "${l[1].x}", "${l.0}", "a${n}b${n}", "${${d.k}}", "${.n}", "${d}", "${ n }")]
[text(t) for t in (r"\${n}", r"\\${n}", r"a\b ${n}", "$n {n}", "${l}x")]
text("${all:1, -2.5,1e3,null,True, a b ,'${n}x',\"q\",[1,[a]],{a: 1},${n},01,1_0,inf,a\\,b,,x/y:z}")
[text(t) for t in ("${times:${n},2}", "${beside:n}", "${eval:'${n} * 4 // (1 + 1)'}", "${all:}")]
[text(t) for t in ("${oc.select:zz,5}", "${oc.select:m,6}", "${oc.decode:'[1,a]'}", "${oc.dict.keys:d}")]
text("${oc.dict.values:d}")
text("${zz}")
text("${m}")
text("${v}")
O.create({"a": "???"}).a
O.create({"a": 1}).b
O.create({"a": 1})["b"]
O.create([1])[1]
[(c.get("a", 5), c.get("b", 5), c.get("c", 5), "a" in c, "b" in c) for c in [O.create("a: ???\nb: null")]]
[(dict(c), {**c}, list(c), list(c.values()), len(c), c == {"a": 1, "b": 1}) for c in [O.create("a: 1\nb: ${a}")]]
[(c[-1], c[1:], c + [4], [0] + c, 2 in c, c == [1, 2, 3], tuple(c), c.index(2)) for c in [O.create([1, 2, 3])]]
(isinstance(O.create({}), dict), isinstance(O.create([]), list), hasattr(O.create({}), "a"), str(O.create("a: [b]")))
O.merge({"a": {"x": 1, "l": [1, 2]}, "b": 1, "c": 1}, {"a": {"y": 2, "l": [3]}, "b": "???", "c": None, "d": "???"})
O.merge({"a": {"x": 1}, "b": "${a}", "c": None, "d": {"x": 1}}, {"b": {"y": 2}, "c": {"z": 1}, "d": 5})
O.merge(after({"a": 1}, lambda c: O.set_struct(c, True)), {"b": 1})
O.from_dotlist(["a.b=1e-3", "a.c=[1,2]", "d=", "e=x y", "f=no"])
after({"a": {"b": 1}}, lambda c: O.update(c, "a", {"c": 2}), lambda c: O.update(c, "x.y", 3))
after({"a": {"b": 1}, "l": [1, 2]}, lambda c: O.update(c, "a", {}, merge=False), lambda c: O.update(c, "l[1]", 3))
after({"a": {}}, lambda c: O.set_struct(c, True), lambda c: setattr(c.a, "b", 1))
after({"a": {}}, lambda c: O.set_struct(c, True), lambda c: opened(c.a))
after({"a": 1}, lambda c: O.set_struct(c, True), lambda c: c.pop("a"))
after({"a": [1]}, lambda c: O.set_readonly(c, True), lambda c: c.a.append(2))
after({"a": {"b": 1}}, lambda c: setattr(c, "c", c.a), lambda c: c.c.update(b=2), lambda c: c.setdefault("d", [1]))
after({"a": 1, "b": "${a}"}, O.resolve, lambda c: c.pop("a"))
copy.deepcopy(O.create({"a": 1, "s": {"b": "${a}"}}).s)
[O.select(O.create("a: {b: 1, m: '???'}"), key, default=7) for key in ("a.b", "a.c", "a.m", "z.z")]
(O.to_container(O.create("a: 1\nb: ${a}\nc: ???")), O.missing_keys(O.create("a: {b: '???'}")))
O.to_object(O.merge(Schema, {"width": "3", "bias": "no", "name": 5, "colour": "RED", "sizes": ["2"]}))
O.merge(Schema(2), {"stages": [{"size": "4"}], "table": {"a": 1}, "free": {"x": 1}, "inner": {"rate": 1}})
O.merge(Schema, {"width": 1.5})
O.merge(Schema, {"width": None})
O.merge(Schema, {"inner": {"other": 1}})
O.structured(Schema).width
compose("config")
compose("config", "model=large", "data=text")
compose("config", "experiment=big")
compose("config", "experiment=big", "model=small", "model/head=deep", "model.width=9")
compose("config", "model=stored", "+calls=two", "~lr", "+new.list=[1,a,{b:1e3}]", "++data.size=${model.width}")
compose("config", "~model")
compose("late", "~model", "+a='x,y'", "+b=null", "+c=007", "+d=", "hydra.run.dir=x", "+e={f:1}")
compose("config", "model=shared")
compose("config", "model=huge")
compose("config", "unknown=1")
compose("config", "+lr=1")
compose("config", "calls=one")
compose("late.yaml")
compose("twice", "model@a=stored", "+data@z=text")
compose("open")
compose("open", "model=stored")
compose("many")
compose("many", "calls=[one]")
compose("typed", "bias=0", "sizes=[3]")
compose("typed", "width=a")
compose("model/stored")
compose("absent")
compose("config").absent
instantiate(compose("config").model)
instantiate(compose("config").model, 1, 2, width=3, head={"extra": [1]})
instantiate(compose("config").model, _recursive_=False)
instantiate(compose("config", "+model._partial_=true", "model.depth=???").model)(depth=5)
instantiate({"_target_": "cases.Net", "_args_": [1, {"_target_": "builtins.int"}], "l": [{"a": 1}]})
[instantiate({"_target_": "cases.Net", "l": [1], "s": Inner(1, 2)}, _convert_=m) for m in ("all", "partial", "object")]
(instantiate(None), instantiate([{"_target_": "cases.Net"}]), instantiate({"a": {"_target_": "math.sqrt", "_args_": [4]}}))
instantiate({"_target_": "cases.Absent"})
hydra.utils.get_class("cases.Net").__name__
""".strip().split("\n")


def write_project(folder):
    calls = "".join(f"    lambda: {case},\n" for case in CASES)
    for name, text in {**FILES, "cases.py": f"{PRELUDE}\nCALLS = [\n{calls}]\n"}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        write_project(Path(folder))
        os.chdir(folder)
        sys.path.insert(0, folder)
        import cases

        lines = [
            f"{json.dumps(case)}: {json.dumps(cases.outcome(call))}" for case, call in zip(CASES, cases.CALLS)
        ]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")
