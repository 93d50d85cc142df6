import pytest

from tests.support import NPU, policy, refusal, report, save, write

pytestmark = pytest.mark.usefixtures("models")
ALL = ["models/B.ONNX", "models/a.onnx", "models/v[2].onnx", "models/zoo 1/größe 模型.onnx"]


@pytest.fixture
def models(repo):
    for path in (*ALL, "models/.cache/x.onnx", "models/._a.onnx", "env/lib/x.onnx"):
        save(path, "conv")
    write("env/pyvenv.cfg", "")
    write("models/a.onnx.data", "weights")


def found(*words):
    models = report(*words)["models"]
    assert [model["error"] for model in models] == [None] * len(models)
    return [model["path"] for model in models]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("models", ALL),
        ("models/", ALL),
        (".", ALL),
        ("**/*.onnx", ALL),
        ("models/*", ALL),
        ("models/*.onnx", ALL[:3]),
        ("models/zoo 1", ALL[3:]),
        ("models/v[2].onnx", ["models/v[2].onnx"]),
        ("env/lib", ["env/lib/x.onnx"]),
        ("models/.cache/*.onnx", ["models/.cache/x.onnx"]),
    ],
)
def test_the_command_line_and_the_policy_find_the_same_models(pattern, expected):
    assert found(pattern, *NPU) == expected
    policy(head=f"models: '{pattern}'\ntargets: npu")
    assert found() == expected


def test_models_keep_the_order_and_spelling_given_and_are_checked_once():
    assert found("./models/a.onnx", "models/*.onnx", *NPU) == ["./models/a.onnx", "models/B.ONNX", "models/v[2].onnx"]


@pytest.mark.parametrize("pattern", ["old/*.onnx", "models/*.tflite", "empty"])
def test_a_pattern_that_matches_nothing_fails_beside_one_that_does(repo, pattern):
    (repo / "empty").mkdir()
    assert refusal("check", "models", pattern, *NPU) == f"{pattern!r} matches no .onnx file"
    policy(head=f"models:\n- models\n- {pattern}\ntargets: npu")
    assert refusal("check") == f"tvm-compat.yaml:3: {pattern!r} matches no .onnx file"


def test_an_empty_argument_is_not_the_working_folder():
    assert "is empty" in refusal("check", "", *NPU)
