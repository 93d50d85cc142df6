import os
import struct
from multiprocessing.connection import Connection

import pytest

from tests.support import NPU, report, run, save, write
from tvm_compat.api.batch import check_all
from tvm_compat.api.checking import Checker
from tvm_compat.gate.config.policy import Settings
from tvm_compat.gate.config.run import plan_run

pytestmark = pytest.mark.usefixtures("repo")


def die_while_sending(connection, result):
    os.write(connection.fileno(), struct.pack("!i", 1000) + b"half")
    os._exit(1)


class Crashing(Checker):
    def check(self, model, *settings):
        if "crash" in model:
            os._exit(1)
        if "torn" in model:
            Connection.send = die_while_sending
        return super().check(model, *settings)


def test_workers_give_the_same_bytes_as_one_process():
    for number in range(10):
        save(f"models/{number}.onnx", "conv dilated" + " relu" * 20 * (10 - number))  # the first take longest
    write("models/5.onnx", b"")
    alone, together = (run("check", "models", *NPU, "--format", "json", "-j", jobs) for jobs in (1, 3))
    assert together.stdout == alone.stdout
    assert together.stdout.count('"path": "models/') == 10
    assert together.exit_code == alone.exit_code == 2


def test_an_unreadable_model_hides_no_other():
    save("a.onnx", "softmax")
    write("b.onnx", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
    save("d.onnx", "conv")
    paths = ["a.onnx", "b.onnx", "missing.onnx", "x" * 300, "d.onnx"]
    result = run("check", *paths, *NPU)
    assert result.exit_code == 2
    assert "npu/softmax" in result.stdout
    assert "d.onnx on npu" in result.stdout
    assert result.stdout.endswith("3 models could not be read\n")
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == paths[1:4]
    assert [bool(model["error"]) for model in report(*paths, *NPU)["models"]] == [False, True, True, True, False]


def test_a_fault_of_the_tool_on_one_model_hides_no_other(monkeypatch):
    save("a.onnx", "conv")
    save("b.onnx", "conv")
    check = Checker.check
    monkeypatch.setattr(Checker, "check", lambda self, path, *a: 1 / 0 if path == "a.onnx" else check(self, path, *a))
    document = report(".", *NPU)
    assert "ZeroDivisionError" in document["models"][0]["error"]
    assert document["models"][1]["targets"]
    assert not document["gate"]["passed"]


@pytest.mark.parametrize("death", ["crash", "torn"])
def test_a_model_that_kills_its_worker_hides_no_other(death):
    paths = [str(save(f"{name}.onnx", "conv")) for name in ("a", f"{death}1", "b", "c", f"{death}2")]
    jobs = plan_run(paths, Settings(targets="npu"), [NPU[1]], None, None).jobs
    done = []
    results = check_all(Crashing([NPU[1]], False, False, False), jobs, 2, lambda count, total: done.append(count))
    assert [result.path for result in results] == paths
    assert ["crashed" in (result.error or "") for result in results] == [False, True, False, False, True]
    assert done == [0, 1, 2, 3, 4, 5]
