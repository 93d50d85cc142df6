"""The condition language, and the messages derived from it."""

import itertools

import pytest

from tests.rulebook.writing import FACTS, NAMES, compiled
from tvm_compat.errors import InputError
from tvm_compat.rulebook.messages import Requirement, Template
from tvm_compat.rulebook.values import Unknown


def value(source):
    result = compiled(source)(FACTS)
    return "?" if isinstance(result, Unknown) else result


@pytest.mark.parametrize(
    "form",
    ["{} and {}", "{} or {}", "not {} or {}", "all([{}, {}])", "any(c for c in [{}, {}])", "true if {} else {}"],
)
def test_a_condition_is_unknown_just_where_the_answer_depends_on_the_unknown(form):
    worlds = {"true": [True], "false": [False], "u": [True, False]}
    for words in itertools.product(worlds, repeat=2):
        cases = itertools.product(*map(worlds.get, words))
        answers = {eval(form.format(*case), {"true": True}) for case in cases}
        assert value(form.format(*words)) == (answers.pop() if len(answers) == 1 else "?"), words


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("1 + 2 * 3 - 7 // 2 % 2", 6),
        ("-group / 8", -0.5),
        ("group\xa0==\xa04", True),
        ("1 < group <= 4", True),
        ("5 < group < u", False),
        ("1 < group < u", "?"),
        ("strides + [0] * 2", [2, 1, 0, 0]),
        ("strides[::-1]", [1, 2]),
        ("op in pools", False),
        ("x.dtype not in ['int8', 'uint8']", True),
        ("[a * b for a, b in zip(strides, range(9)) if a == 1]", [1]),
        ("bias or [0]", [0]),
        ("[min(strides, 3), max(strides), sum(strides), prod(strides, group), min([])]", [1, 2, 3, 8, None]),
        ("[sorted(strides), unique(1, [1, 2]), flat([[1], [2, [3]]]), flat(none)]", [[1, 2], [1, 2], [1, 2, 3], []]),
        ("[abs(-1), floor(1.5), ceil(1.5), round(1.6), len(bias)]", [1, 1, 2, 2, 0]),
        ("[join(strides), text('h', x.shape[2]), text(pools)]", ["2, 1", "hH", "[AveragePool, MaxPool]"]),
        ("[is_int(2), is_int(2.0), is_int(true), is_int(strides)]", [True, False, False, False]),
        ("[is_number(1.5), is_number(strides), known(x.shape), known(strides)]", [True, False, False, True]),
        ("[surely(u), surely(not u), surely(group)]", [False, False, True]),
        ("[bias.shape[0], strides[2], bias.rank < 3, bias.rank >= 3]", [None, None, False, False]),
        ("x.shape[2] == x.shape[2]", True),
        ("x.shape[2] == 8", "?"),
        ("x.shape == [1, 3, 8, 8]", "?"),
        ("x.shape == [2, 3, 8, 8]", False),
        ("3 in x.shape", True),
        ("5 in x.shape", "?"),
        ("u == u", "?"),
        ("u == none", False),
        ("[u.rank, 0][0]", "?"),
        ("prod(x.shape)", "?"),
        ("all(s < 9 for s in strides if u)", True),
        ("all(s < 2 for s in strides if u)", "?"),
    ],
)
def test_values(source, expected):
    assert value(source) == expected


def test_an_unknown_keeps_its_reason():
    assert compiled("x.shape[2] * 2 > 8 and group == 4").holds(FACTS).reason == "H is symbolic"


@pytest.mark.parametrize(
    "source",
    ["1 // 0", "op * 9999999", "'%s' % op", "group.rank", "strides < 1", "[n for n in x]", "len(x)", "'rank' in x"],
)
def test_a_misfit_is_unknown_and_never_false(source):
    assert compiled(source).holds(FACTS).reason.startswith("a rule does not fit this node")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("stride == 1", "unknown name 'stride'; did you mean 'strides'?"),
        ("x.shap", "unknown property .shap; did you mean 'shape'?"),
        ("lenn(strides)", "did you mean 'len'?"),
        ("len(strides, 1)", "takes one argument"),
        ("max()", "takes at least one argument"),
        ("attr(op)", "takes one quoted name"),
        ("group = 1", "cannot parse"),
        ("[s for s in strides] + [s]", "unknown name 's'"),
        ("[a for s in strides for a in s]", "one `for`"),
        ("[1 for x.rank in strides]", "plain names"),
        ("__import__('os')", "is unknown"),
        ("eval('1')", "is unknown"),
        ("x.__class__", "unknown property"),
        ("op.format(x)", "not allowed"),
        ("(lambda: 1)()", "not allowed"),
        ("f'{x}'", "not allowed"),
        ("(a := 1)", "not allowed"),
        ("9 ** 9 ** 9", "not allowed"),
        ("1 << 9999999999", "not allowed"),
        ("max(*strides)", "not allowed"),
        ("max(strides, key=len)", "not allowed"),
        ("bias is none", "not allowed"),
        ("{1: 2}", "not allowed"),
        ("b'x'", "not allowed"),
    ],
)
def test_what_is_refused_on_loading(source, cause):
    with pytest.raises(InputError) as refusal:
        compiled(source)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("strides == [1, 1]", "needs strides [1, 1], got [2, 1]"),
        ("x.dtype in ['int8', 'uint8', 'int16']", "needs input dtype int8, uint8 or int16, got float32"),
        ("max(strides) <= 1", "needs max(strides) <= 1, got 2"),
        ("group == x.shape[1]", "needs group == input shape[1], got group = 4, input shape[1] = 3"),
        ("group == 1 or group == 2", "needs group == 1 or group == 2, got group = 4"),
        ("op in pools", "needs op in pools, got op = Conv"),
        ("all(s == 1 for s in strides)", "needs all(s == 1 for s in strides), got strides = [2, 1]"),
        (
            "not any(all(s > t for t in [0]) for s in strides)",
            "needs not any(all(s > t for t in [0]) for s in strides), got strides = [2, 1]",
        ),
    ],
)
def test_derived_messages(source, message):
    assert Requirement(compiled(source))(FACTS) == message


def test_an_expression_prints_as_it_was_written():
    assert str(compiled("all(s == 1 for s in strides)")) == "all(s == 1 for s in strides)"


def test_a_written_message_has_its_holes_filled():
    template = Template("{op} reads {x} as\n  {x.shape}, {bias}, {group > 1}, {range(99)[:13]}", NAMES)
    assert template(FACTS) == f"Conv reads image as [1, 3, H, 8], none, true, {str(list(range(12)))[:-1]}, ...]"
