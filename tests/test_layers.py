"""The build's check of the privacy boundary, on small projects that break it."""

import subprocess

import pytest

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(layers LANGUAGES CXX)
include({modules})
add_subdirectory(src/input)
add_subdirectory(src/steps/serve)
twofold_check_boundary()
"""
INCLUDES_READER = '#include "input/reader.h"'


@pytest.mark.parametrize(
    ("build", "source", "refusal"),
    [
        ("twofold_module()", "", None),
        ("twofold_module()", INCLUDES_READER, "input/reader.h"),
        ("twofold_module(USES input)", INCLUDES_READER, "privacy boundary"),
        (
            "twofold_module()\ntarget_link_libraries(twofold_steps_serve PRIVATE twofold_input)",
            INCLUDES_READER,
            "privacy boundary",
        ),
        ("twofold_module()", '#include "../../input/reader.h"', "privacy boundary"),
    ],
)
def test_a_step_after_the_boundary_cannot_reach_raw_data(root, tmp_path, build, source, refusal):
    files = {
        "CMakeLists.txt": PROJECT.format(modules=root / "cmake/Modules.cmake"),
        "src/input/CMakeLists.txt": "twofold_module()",
        "src/input/reader.h": "",
        "src/input/reader.cc": "",
        "src/steps/serve/CMakeLists.txt": build,
        "src/steps/serve/server.cc": source,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    command = "cmake -S . -B build -G Ninja 2>&1 && cmake --build build 2>&1"
    run = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode == 0) == (refusal is None), run.stdout
    assert refusal is None or refusal in " ".join(run.stdout.split())
