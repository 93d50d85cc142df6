import pytest
import yaml

from tvm_compat import check
from tvm_compat.graph.text import parse_model


@pytest.fixture
def judged(tmp_path):
    """The result of a model on a target that the test writes itself."""

    def judge(rules, model, version="2", **settings):
        target = {"target": "toy", "versions": ["1", "2", "3"], **yaml.safe_load(rules)}
        for rule in target.get("rules", ()):
            rule.setdefault("why", "Because.")
        (tmp_path / "target.yaml").write_text(yaml.safe_dump(target))
        return check(parse_model(model), f"toy@{version}", rules=[tmp_path], **settings).targets[0]

    return judge
