"""Fails when a source file could get round the dependency rule that the build enforces.

Each target's include path holds only the folders that it may use (cmake/Modules.cmake). That
leaves two ways round, both refused here: an include that climbs out with `..`, and a change to
the targets that lets a step after the privacy boundary link the raw side.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PUBLIC_SIDE = {"core", "plan", "lines", "tally", "model", "restore", "tree", "pages", "companion"}


def violations(root: Path) -> list[str]:
    found = []
    for path in sorted((root / "src").rglob("*")):
        if path.suffix in {".cc", ".h"} and re.search(
            r'#\s*include\s*["<](/|[^">]*\.\./)', path.read_text()
        ):
            found.append(f"{path.relative_to(root)}: includes a file by a path out of its folder")
    for module in sorted(PUBLIC_SIDE):
        build_file = root / "src" / module / "CMakeLists.txt"
        text = build_file.read_text() if build_file.exists() else ""
        uses = re.search(r"USES\s+([a-z_\s]+)", text)
        named = set(uses.group(1).split() if uses else []) | set(
            re.findall(r"twofold_([a-z]+)\b(?!\()", text)
        )
        found.extend(
            f"src/{module} may not use src/{other}" for other in sorted(named - PUBLIC_SIDE)
        )
    return found


if __name__ == "__main__":
    sys.exit("\n".join(violations(ROOT)) or 0)
