"""The build's check of the layers and of the privacy boundary, on small projects that break it."""

import subprocess
from pathlib import Path

import pytest

PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(layers LANGUAGES CXX)
include({modules})
add_subdirectory(src/{used})
add_subdirectory(src/steps/serve)
twofold_check_layers()
"""
PLAIN = "twofold_module()\n"


@pytest.mark.parametrize(
    ("used", "build", "include", "refusal"),
    [
        ("privacy/random", "twofold_module(USES privacy/random)", "privacy/random", None),
        ("output/tables", "twofold_module(USES output/tables)", "output/tables", "later layer"),
        ("misc", "twofold_module(USES misc)", "misc", "no place among the layers"),
        ("input", PLAIN, "input", "input/used.h"),
        ("input", "twofold_module(USES input)", "input", "privacy boundary"),
        (
            "boundary/protect",
            PLAIN + "target_link_libraries(twofold_steps_serve PRIVATE twofold_boundary_protect)",
            "boundary/protect",
            "privacy boundary",
        ),
        ("input", PLAIN, "../../input", "by including a path"),
        (
            "input",
            PLAIN + "target_include_directories(twofold_steps_serve PRIVATE ../..)",
            "input",
            "with the include path",
        ),
    ],
)
def test_a_step_can_use_earlier_layers_only(
    root: Path, tmp_path: Path, used: str, build: str, include: str, refusal: str | None
) -> None:
    files = {
        "CMakeLists.txt": PROJECT.format(modules=root / "cmake/Modules.cmake", used=used),
        f"src/{used}/CMakeLists.txt": PLAIN,
        f"src/{used}/used.h": "",
        f"src/{used}/used.cc": "",
        "src/steps/serve/CMakeLists.txt": build,
        "src/steps/serve/server.cc": f'#include "{include}/used.h"',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    command = "cmake -S . -B build -G Ninja 2>&1 && cmake --build build 2>&1"
    run = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert (run.returncode == 0) == (refusal is None), run.stdout
    assert refusal is None or refusal in " ".join(run.stdout.split())
