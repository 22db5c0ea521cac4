"""Collects the licences of the packages that some files came from, out of those packages."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

# The user's system supplies the code that these declare.
SYSTEM = re.compile(r"(sysroot|kernel-headers)_.*|python")
# Where the licence is, in the prefix, for packages whose metadata lacks it. A header opens with it.
ELSEWHERE = {
    r"liblbfgs": "include/lbfgs.h",
    r"libsqlite": "include/sqlite3.h",
    r"(gcc_impl|gxx_impl|libgcc-devel|libstdcxx-devel)_.*": (
        "share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION"
    ),
}
# What each copyleft licence asks of whoever passes the packages on. Any other one is an error.
DUTIES = {
    r"LGPL-.*": (
        "is a shared library in lib/bundled, which you may replace with your own build. Whoever "
        "passes it on must supply its source too, or offer it from the same place."
    ),
    r"MPL-.*": "asks whoever passes it on to tell recipients how to get its source.",
    r".* WITH GCC-exception-3.1": "",
}


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    license: str
    home: str
    texts: dict[str, bytes]


def texts_of(name: str, info: Path, prefix: Path) -> dict[str, bytes]:
    files = (file for file in (info / "licenses").rglob("*") if file.is_file())
    texts = {str(file.relative_to(info / "licenses")): file.read_bytes() for file in files}
    for pattern, file in ELSEWHERE.items():
        if not texts and re.fullmatch(pattern, name):
            text = (prefix / file).read_bytes()
            texts["LICENSE"] = text[: text.index(b"*/") + 2] if file.endswith(".h") else text
    return texts


def conda_packages(files: set[Path], prefix: Path) -> Iterator[tuple[Package, set[Path]]]:
    """Each package of a conda prefix that has some of `files`, with those."""
    names = {str(file.relative_to(prefix)) for file in files if file.is_relative_to(prefix)}
    for path in prefix.glob("conda-meta/*.json"):
        record = json.loads(path.read_text())
        if owned := names.intersection(record["files"]):
            name, info = record["name"], Path(record["extracted_package_dir"], "info")
            about = info / "about.json"
            home = json.loads(about.read_text()).get("home", "") if about.exists() else ""
            texts = texts_of(name, info, prefix)
            package = Package(name, record["version"], record["license"], home, texts)
            yield package, {prefix / file for file in owned}


def pip_packages(files: set[Path]) -> Iterator[tuple[Package, set[Path]]]:
    """Each package of this Python that has some of `files`, with those."""
    for found in metadata.distributions():
        listed = found.files or []
        if owned := files & {Path(file.locate()).resolve() for file in listed}:
            texts = {file.name: file.read_binary() for file in listed if "licenses" in file.parts}
            expression = ", ".join(found.metadata.get_all("License-Expression", []))
            yield Package(found.name, found.version, expression, "", texts), owned


def packages_of(files: set[Path], prefixes: Iterable[Path]) -> list[Package]:
    owners = [owner for prefix in prefixes for owner in conda_packages(files, prefix.resolve())]
    files = files.difference(*(owned for _, owned in owners))
    owners += pip_packages(files)
    if strays := files.difference(*(owned for _, owned in owners)):
        sys.exit(f"error: no package installed {min(strays)}, so its licence is unknown.")
    packages = {package.name: package for package, _ in owners}
    return [packages[name] for name in sorted(packages) if not SYSTEM.fullmatch(name)]


def duty_of(package: Package) -> str:
    for pattern, duty in DUTIES.items():
        if re.fullmatch(pattern, package.license):
            return duty and f"{package.name} ({package.license}) {duty} See {package.home}."
    if re.search(r"GPL|MPL|EPL|CDDL", package.license):
        sys.exit(f"error: {package.name} is under {package.license}, whose duties are not listed.")
    return ""


def write_licenses(files: set[Path], prefixes: Iterable[Path], folder: Path) -> None:
    """Writes a folder for each package and a README. Exits if any file's licence is missing."""
    packages = packages_of(files, prefixes)
    for package in packages:
        if not package.texts:
            sys.exit(
                f"error: the package {package.name} has no licence text. If conda's cache of "
                "packages was cleaned, delete the environment so that it is installed again."
            )
        for name, text in package.texts.items():
            path = folder / package.name / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text)
    rows = (f"| {p.name} | {p.version} | {p.license} |" for p in packages)
    table = "\n".join(["| Package | Version | Licence |", "|---|---|---|", *rows])
    opening = (
        "# Libraries in twofold\n\ntwofold is under Apache-2.0. It carries code from these "
        "packages, as conda-forge built them, or PyPI for pyarrow. Each folder here holds the "
        "licence of one."
    )
    paragraphs = [opening, table, *filter(None, map(duty_of, packages))]
    (folder / "README.md").write_text("\n\n".join(paragraphs) + "\n")
