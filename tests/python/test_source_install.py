"""`pip install` from the sources. ccache already holds every object, so nothing is compiled."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

USE = """
import sys, pyarrow.csv, twofold
assert twofold.__file__.startswith(sys.prefix), twofold.__file__
table = pyarrow.csv.read_csv("people.csv")
print(twofold.release(table, epsilon=4, schema="people.toml").table.num_rows)
"""
OFFLINE = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]
# ccache finds an object again only if its source lies the same way from the build folder.
LIKE_DEV = "--config-settings=build-dir=build"


@pytest.fixture
def run(tmp_path):
    environment = os.environ | {
        "PYTHONPATH": "",
        "TMPDIR": str(tmp_path),
        "CCACHE_BASEDIR": str(tmp_path),
        "CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
    }

    def run(*command, env=environment):
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def sources(run, root):
    """A folder of what the source archive holds."""
    run(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir", ".", root)
    (archive,) = Path().glob("twofold-*.tar.gz")
    run("tar", "xf", archive)
    return Path(archive.name.removesuffix(".tar.gz")).resolve()


def test_a_git_url_installs_the_package_and_the_command(run, root, sources):
    git = ["git", "-C", sources, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *command)
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    # The new environment borrows pip, the build's tools and pyarrow, so no network is needed.
    (packages,) = Path("env").glob("lib/python*[0-9]/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    run("env/bin/python", "-m", "pip", "install", *OFFLINE, LIKE_DEV, f"git+{sources.as_uri()}")
    shutil.rmtree(sources)
    shutil.copytree(root / "examples", ".", dirs_exist_ok=True)

    assert run("env/bin/python", "-c", USE, env={}) == "5000\n"
    # Like pip's pyarrow, this library takes the system's libstdc++ if no other is loaded yet.
    Path("wheel.c").write_text("int wheel;")
    needs = ["-Wl,--no-as-needed", "-l:libstdc++.so.6", "-Wl,--enable-new-dtags,-rpath,/none"]
    if Path("/usr/bin/gcc").exists():
        run(
            "/usr/bin/gcc", "-shared", "wheel.c", "-o", "wheel.so", *needs, env={"PATH": "/usr/bin"}
        )
        first = "import ctypes; ctypes.CDLL('./wheel.so')"
        assert run("env/bin/python", "-c", first + USE, env={}) == "5000\n"
    output = "out.parquet" if (root / "build/lib/libtwofold_parquet.so").exists() else "out.csv"
    options = ["--schema", "people.toml", "--epsilon", "4"]
    run("env/bin/twofold", "release", "people.csv", "-o", output, *options, env={})
    assert Path(output).stat().st_size > 5000
