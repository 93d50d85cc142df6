import importlib
import re
from pathlib import Path
from typing import get_args

import pytest

from tests.rewrites.test_properties import TEMPLATES
from tvm_compat.results import Precision
from tvm_compat.rewrites import explanation, rewrite_ids
from tvm_compat.rewrites.index import module_name

TESTS = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
SEEDED = "".join(test for test in TESTS.split("\n\n\n") if "@given" in test or '"seed"' in test)


@pytest.mark.parametrize("rewrite", rewrite_ids())
def test_every_rewrite_is_explained_and_has_a_seeded_test(rewrite):
    module = importlib.import_module(f"tvm_compat.rewrites.catalogue.{module_name(rewrite)}")
    assert module.PRECISION in get_args(Precision)
    assert hasattr(module, "rewrite_graph") or (module.OPS and module.rewrite)
    assert "\n\n" in explanation(rewrite)
    assert rewrite in TEMPLATES or re.search(rf'rewritten\(\s*"{rewrite}"', SEEDED)
