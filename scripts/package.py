"""Writes a manylinux wheel and an archive of the program, each with its libraries and licences.

`./dev package` runs this in the Python of layers/package.conda, with the build's environment in
CONDA_PREFIX. It builds with the compiler flags of `./dev build`, so ccache supplies the core, and
links differently. The archive travels through auditwheel inside the wheel, as `twofold.program`.
auditwheel gives each library a name of its own, so none can clash with a host's, such as R's.
"""

import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pyarrow
from licenses import write_licenses
from wheel.wheelfile import WheelFile

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = Path(os.environ["CONDA_PREFIX"])
TOOLS = Path(sys.prefix)
MACHINE = platform.machine()
# The wheel has a module for Python 3.11, which prefers it, and one with the stable ABI of 3.12.
TAG = "cp311-abi3"
# auditwheel fails if anything needs a newer system. conda-forge's Highway rules out an older one.
PLATFORM = f"manylinux_2_35_{MACHINE}"
PROGRAM = "twofold.program"
BUNDLED = "lib/bundled"
# manylinux expects Expat of the system, and a system without Python may have none.
STATIC_EXPAT = f"EXPAT_LIBRARY={ENVIRONMENT}/lib/libexpat.a"


def run(*command: str | Path) -> str:
    """Returns what a command printed, and shows it only if the command fails."""
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{done.stderr}error: `{' '.join(map(str, command))}` failed.")
    return done.stdout


def only(folder: Path, pattern: str) -> Path:
    (path,) = folder.glob(pattern)
    return path


def link_portably(folder: Path) -> None:
    """Makes later builds link what runs on any system of PLATFORM, by way of a new `folder`.

    conda-forge's Arrow needs over a hundred libraries, most of them clients of cloud services, and
    its SQLite needs ICU. Both also need a newer C++ library than PLATFORM has, so pyarrow's Arrow
    and a plain SQLite replace them. twofold's own code carries a private copy of the C++ library.
    """
    folder.mkdir()
    arrow = Path(pyarrow.__file__).parent
    for name in ("libarrow.so", "libparquet.so"):
        library = only(arrow, f"{name}.*")
        (folder / name).symlink_to(library)
        (folder / library.name).symlink_to(library)
    (folder / "libsqlite3.so.0").symlink_to(TOOLS / "lib/libsqlite3.so.0")
    (folder / "parquet.pc").write_text(
        f"Name: Parquet\nDescription: From pyarrow\nVersion: {pyarrow.cpp_version}\n"
        f"Cflags: -I{pyarrow.get_include()}\nLibs: -L{folder} -lparquet -larrow\n"
    )
    os.environ["PKG_CONFIG_PATH"] = str(folder)
    private = "-static-libstdc++ -Wl,--exclude-libs,libstdc++.a:libexpat.a"
    os.environ["LDFLAGS"] = f"{private} -Wl,-rpath,{folder}"


def unpack(wheel: Path, folder: Path) -> Path:
    run(sys.executable, "-m", "wheel", "unpack", "--dest", folder, wheel)
    return only(folder, "*")


def pack(tree: Path, wheel: Path, compression: int) -> Path:
    with WheelFile(wheel, "w", compression) as file:
        file.write_files(str(tree))
    return wheel


def build_wheel(build: Path, folder: Path) -> Path:
    """Builds the wheel for Python 3.11, and returns it unpacked."""
    settings = [f"-Cbuild-dir={build}", f"-Ccmake.define.{STATIC_EXPAT}", "-Cwheel.py-api=cp311"]
    options = ["--no-build-isolation", "--no-deps", "--no-index", "--wheel-dir", str(folder)]
    run(sys.executable, "-m", "pip", "wheel", *options, *settings, ROOT)
    tree = unpack(only(folder, "*.whl"), folder / "tree")
    # This loads the build's C++ library for an installation from source. The wheel has its own.
    (tree / "twofold-runtime.pth").unlink(missing_ok=True)
    return tree


def add_prefix_and_stable_module(build: Path, tree: Path) -> None:
    """Adds what `cmake --install` gives, and the module that Python 3.12 and later import."""
    python = f"Python_EXECUTABLE={ENVIRONMENT}/bin/python"
    options = [python, STATIC_EXPAT, "TWOFOLD_TESTS=OFF", "CMAKE_INSTALL_LIBDIR=lib"]
    run("cmake", "--preset", "default", "-B", build, *(f"-D{option}" for option in options))
    run("cmake", "--build", build, "--target", "twofold_products")
    shutil.rmtree(tree / PROGRAM)
    run("cmake", "--install", build, "--prefix", tree / PROGRAM)
    shutil.copy(build / "python/twofold/_core.abi3.so", tree / "twofold")


def bundle_libraries(tree: Path, folder: Path) -> Path:
    """Returns a copy of an unpacked wheel with the libraries that it loads, all stripped."""
    # A wheel cannot hold symbolic links.
    links = {
        path.name: path.readlink() for path in tree.glob(f"{PROGRAM}/lib/*") if path.is_symlink()
    }
    for name in links:
        (tree / PROGRAM / "lib" / name).unlink()
    folder.mkdir()
    wheel = pack(tree, folder / f"{tree.name}-{TAG}-linux_{MACHINE}.whl", zipfile.ZIP_STORED)
    libraries = f"{PROGRAM.removeprefix('twofold')}/{BUNDLED}"
    options = ["--plat", PLATFORM, "--only-plat", "--strip", "--lib-sdir", libraries, "-z", "0"]
    run(sys.executable, "-m", "auditwheel", "repair", *options, "-w", folder / "repaired", wheel)
    repaired = unpack(only(folder, "repaired/*.whl"), folder / "tree")
    for name, target in links.items():
        (repaired / PROGRAM / "lib" / name).symlink_to(target)
    return repaired


def ingredients(build: Path, tree: Path) -> set[Path]:
    """The files from outside the project that were compiled in, or copied."""
    listed = re.findall(r"^ +(.+)$", run("ninja", "-C", build, "-t", "deps"), re.MULTILINE)
    files = {(build / name).resolve() for name in set(listed) if ".so" not in Path(name).suffixes}
    files = {file for file in files if file.is_relative_to(ENVIRONMENT.resolve())}
    for library in (tree / PROGRAM / BUNDLED).iterdir():
        name = re.sub(r"-[0-9a-f]{8}\.", ".", library.name)
        places = [Path(pyarrow.__file__).parent, ENVIRONMENT / "lib"]
        if name.startswith("libsqlite3."):
            places = [TOOLS / "lib"]
        files.add(next(place / name for place in places if (place / name).exists()).resolve())
    return files


def write_archive(tree: Path, folder: Path) -> Path:
    def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid = entry.gid = 0
        entry.uname = entry.gname = ""
        return entry

    name = f"{tree.name}-linux-{MACHINE}"
    path = folder / f"{name}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        archive.add(tree / PROGRAM, name, filter=without_owner)
    return path


def write_wheel(tree: Path, folder: Path) -> Path:
    """Takes out of `tree` what only the archive needs, and packs the rest."""
    prefix = tree / PROGRAM
    (prefix / "licenses").rename(only(tree, "*.dist-info") / "licenses/bundled")
    for name in ("include", "lib/cmake", "share"):
        shutil.rmtree(prefix / name)
    for library in prefix.glob("lib/libtwofold*"):
        if library.name != "libtwofold_parquet.so":
            library.unlink()
    return pack(tree, folder / f"{tree.name}-{TAG}-{PLATFORM}.whl", zipfile.ZIP_DEFLATED)


def main(destination: Path) -> None:
    os.environ["PATH"] += f"{os.pathsep}{TOOLS / 'bin'}"
    os.environ["CMAKE_CXX_COMPILER_LAUNCHER"] = "ccache"
    # ccache finds an object again only if its source lies the same way from the build folder.
    with (
        tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as wheel_build,
        tempfile.TemporaryDirectory(prefix="build-", dir=ROOT) as prefix_build,
        tempfile.TemporaryDirectory() as temporary,
    ):
        scratch = Path(temporary)
        print("Building. After `./dev build`, this compiles only a few files.", file=sys.stderr)
        link_portably(scratch / "libraries")
        tree = build_wheel(Path(wheel_build), scratch / "plain")
        add_prefix_and_stable_module(Path(prefix_build), tree)
        print("Adding libraries and licences.", file=sys.stderr)
        tree = bundle_libraries(tree, scratch / "bundled")
        files = ingredients(Path(prefix_build), tree)
        write_licenses(files, [ENVIRONMENT, TOOLS], tree / PROGRAM / "licenses")
        packages = [write_archive(tree, scratch), write_wheel(tree, scratch)]
        destination.mkdir(parents=True, exist_ok=True)
        for package in packages:
            print(shutil.move(package, destination / package.name))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
