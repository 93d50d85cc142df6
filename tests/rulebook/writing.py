"""Rule folders and conditions for tests."""

import textwrap

from tests.support import ROOT, write
from tvm_compat import check
from tvm_compat.graph.text import parse_model
from tvm_compat.rulebook.conditions import Expression, Names
from tvm_compat.rulebook.values import Record, Unknown

TOY = ROOT / "examples" / "toy-npu"
POOL = "(float[1,8,9,9] x) => (y) { y = MaxPool<kernel_shape=[3,3], dilations=[2,2]>(x) }"

_X = Record(name="image", shape=[1, 3, Unknown("H is symbolic", "H"), 8], dtype="float32", rank=4)
FACTS = Record(name="conv", x=_X, bias=None, u=Unknown("u is open"), group=4, strides=[2, 1], op="Conv")
NAMES = Names(
    {*FACTS.keys()},
    {"name", "shape", "dtype", "rank"},
    {"true": True, "false": False, "none": None, "pools": frozenset({"MaxPool", "AveragePool"})},
)


def compiled(source):
    return Expression(source, NAMES)


def folder(path, **files):
    """Each keyword is the name of a YAML file."""
    for name, text in files.items():
        write(path / f"{name}.yaml", textwrap.dedent(text).lstrip("\n"))
    return path


def judged(graph, target, *rules, **options):
    return check(parse_model(graph), target, rules=rules, options=options, suggest=False).targets[0]


def fired(*arguments, **options):
    return [finding.rule for finding in judged(*arguments, **options).findings]
