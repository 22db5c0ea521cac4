"""What `./dev package` writes, used in a scratch folder with an empty environment."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path

import pyarrow.parquet
import pytest

CONDA = Path(sys.prefix, "conda-meta").is_dir()
needs_conda = pytest.mark.skipif(not CONDA, reason="packaging needs the conda set-up")
# What every Debian has, however small.
SYSTEM = re.compile(r"ld-linux.*|lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|z)\.so.*")
RELEASE = ["release", "people.csv", "--schema", "people.toml", "--epsilon", "4", "-o"]
USE = """
import {first}, pyarrow.csv, twofold
table = pyarrow.csv.read_csv("people.csv")
twofold.release(table, epsilon=4, schema="people.toml", output="out.parquet")
try:
    twofold.release(table, epsilon=-1, schema="people.toml")
except twofold.Error:
    print("refused")
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def run_bare(*command):
    """Runs a command with nothing but the loader's log on. Returns its output and its libraries."""
    done = run(*command, env={"LD_DEBUG": "libs"})
    return done.stdout, {Path(p).resolve() for p in re.findall(r"calling init: (.+)", done.stderr)}


def from_outside(libraries, folder):
    """Those that are neither in `folder` nor the system's, once some are seen in `folder`."""
    assert any(path.is_relative_to(folder) for path in libraries)
    places = [folder, "/lib", "/usr/lib", "/usr/lib64"]
    return [path for path in libraries if not any(map(path.is_relative_to, places))]


def rows_of(name):
    return pyarrow.parquet.read_table(name).num_rows


@pytest.fixture(autouse=True)
def sample(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("people.csv", "people.toml"):
        shutil.copy(root / "examples" / name, name)


@pytest.fixture(scope="module")
def packages(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run(root / "dev", "package", folder)
    return folder


@pytest.fixture(scope="module")
def prefix(packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive") / "any place"
    folder.mkdir()
    run("tar", "xf", *packages.glob("*.tar.gz"), "--strip-components=1", "-C", folder)
    return folder


@pytest.fixture(scope="module")
def wheel(packages):
    (path,) = packages.glob("twofold-*-cp311-abi3-manylinux_2_35_*.whl")
    return path


@pytest.fixture(scope="module")
def venv(wheel, tmp_path_factory):
    """The wheel and PyPI's pyarrow in the system's own Python."""
    folder = tmp_path_factory.mktemp("wheel") / "any place"
    run("/usr/bin/python3", "-m", "venv", "--without-pip", folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python"]
    run(*pip, "install", "--no-compile", wheel, env=os.environ | {"PYTHONPATH": ""})
    return folder


@needs_conda
@pytest.mark.parametrize("ending", ["parquet", "csv.zst", "dta", "sav", "sqlite", "xlsx"])
def test_the_archives_program_writes_and_reads_with_its_own_libraries(prefix, ending):
    _, libraries = run_bare(prefix / "bin/twofold", *RELEASE, f"out.{ending}")
    outside = {path for path in libraries if not path.is_relative_to(prefix)}
    assert from_outside(libraries, prefix) == []
    assert [path for path in outside if not SYSTEM.fullmatch(path.name)] == []
    run_bare(prefix / "bin/twofold", "release", f"out.{ending}", *RELEASE[2:], "again.parquet")
    assert rows_of("again.parquet") == 5000


@needs_conda
def test_the_systems_compiler_can_use_the_archives_library(prefix, root):
    if not Path("/usr/bin/g++").exists():
        pytest.skip("the system has no g++")
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER=/usr/bin/g++", "-GNinja"]
    options.append(f"-DCMAKE_MAKE_PROGRAM={shutil.which('ninja')}")
    cmake, system = shutil.which("cmake"), {"PATH": "/usr/bin"}
    run(cmake, "-S", root / "examples/cpp", "-B", "build", *options, env=system)
    run(cmake, "--build", "build", "--target", "release_table", env=system)
    _, libraries = run_bare("build/release_table", "people.csv", "people.toml", "out.parquet")
    assert from_outside(libraries, prefix) == []
    assert rows_of("out.parquet") == 5000


@needs_conda
def test_the_archive_holds_an_r_package_that_finds_its_library(prefix):
    if not shutil.which("R"):
        pytest.skip("R is not installed")
    Path("library").mkdir()
    environment = os.environ | {"TWOFOLD_HOME": "", "R_LIBS": str(Path("library").resolve())}
    done = run("R", "CMD", "INSTALL", "--no-docs", prefix / "share/twofold/r", env=environment)
    assert f"Using libtwofold in {prefix}" in done.stdout + done.stderr
    script = "cat(nrow(twofold::release('people.csv', epsilon = 4, schema = 'people.toml')$table))"
    assert run("Rscript", "-e", script, env=environment).stdout == "5000"


@needs_conda
def test_the_wheels_command_releases_to_parquet(venv):
    _, libraries = run_bare(venv / "bin/twofold", *RELEASE, "out.parquet")
    assert from_outside(libraries, venv) == []
    assert rows_of("out.parquet") == 5000


@needs_conda
@pytest.mark.parametrize("first", ["pyarrow.parquet", "twofold"])
def test_the_wheel_works_in_the_systems_python(venv, first):
    output, libraries = run_bare(venv / "bin/python", "-c", USE.format(first=first))
    assert output == "refused\n"
    assert from_outside(libraries, venv) == []
    assert rows_of("out.parquet") == 5000


@needs_conda
def test_the_wheel_works_in_a_later_python(wheel):
    zipfile.ZipFile(wheel).extractall("site")
    script = USE.format(first="pandas, polars") + "print(twofold._core.__file__)"
    done = run(sys.executable, "-c", script, env={"PYTHONPATH": "site"})
    assert done.stdout.splitlines() == ["refused", str(Path.cwd() / "site/twofold/_core.abi3.so")]
    assert rows_of("out.parquet") == 5000


@needs_conda
def test_both_carry_the_licences_of_loaded_and_of_compiled_libraries(prefix, wheel):
    (info,) = (p for p in zipfile.Path(wheel).iterdir() if p.name.endswith(".dist-info"))
    for folder in (prefix / "licenses", info / "licenses/bundled"):
        assert "LESSER GENERAL PUBLIC" in (folder / "libiconv/COPYING.LIB").read_text()
        assert "Mozilla Public License" in (folder / "eigen/COPYING.MPL2").read_text()
        assert "Apache Arrow" in (folder / "pyarrow/NOTICE.txt").read_text()
        assert "Naoaki Okazaki" in (folder / "liblbfgs/LICENSE").read_text()
        assert "libiconv (LGPL-2.1-only) is a shared library" in (folder / "README.md").read_text()


@pytest.mark.parametrize(
    ("licence", "has_text", "file", "cause"),
    [
        ("MIT", False, "lib/liba.so", "the package a has no licence text"),
        ("MIT", True, "lib/libb.so", "no package installed .*libb.so"),
        ("GPL-3.0-only", True, "lib/liba.so", "a is under GPL-3.0-only"),
    ],
)
def test_an_unknown_licence_stops_packaging(root, monkeypatch, licence, has_text, file, cause):
    monkeypatch.syspath_prepend(root / "scripts")
    licenses, here = import_module("licenses"), Path.cwd()
    monkeypatch.setattr(licenses.metadata, "distributions", list)
    Path("conda-meta").mkdir()
    record = {"name": "a", "version": "1", "license": licence, "files": ["lib/liba.so"]}
    Path("conda-meta/a.json").write_text(json.dumps(record | {"extracted_package_dir": "."}))
    if has_text:
        Path("info/licenses").mkdir(parents=True)
        Path("info/licenses/COPYING").write_text("Some terms.")
    with pytest.raises(SystemExit, match=cause):
        licenses.write_licenses({here / file}, [here], here / "out")


@pytest.mark.skipif(not shutil.which("apt-get"), reason="there is no apt-get")
def test_debians_set_up_refuses_to_package(root):
    environment = os.environ | {"TWOFOLD_SETUP": "apt"}
    done = subprocess.run(
        [root / "dev", "package"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "has no Parquet" in done.stderr
