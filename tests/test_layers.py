"""The check of the dependency rule, on small trees that break it."""

import runpy

import pytest


@pytest.mark.parametrize(
    ("name", "text", "broken"),
    [
        (
            "model/CMakeLists.txt",
            "twofold_module(model USES tally)\ntwofold_vectorize(model)",
            False,
        ),
        ("model/CMakeLists.txt", "twofold_module(model USES tally raw)", True),
        ("model/CMakeLists.txt", "target_link_libraries(twofold_model PRIVATE twofold_raw)", True),
        ("model/fit.cc", '#include "../raw/raw_batch.h"', True),
    ],
)
def test_a_step_after_the_boundary_cannot_reach_raw_data(root, tmp_path, name, text, broken):
    (tmp_path / "src/model").mkdir(parents=True)
    (tmp_path / "src" / name).write_text(text)
    violations = runpy.run_path(str(root / "scripts/check_layers.py"))["violations"]
    assert bool(violations(tmp_path)) == broken
