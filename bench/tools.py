"""What the benchmarks share: measuring a command, and the environments of the peers."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent

Command = list[str]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def cost_of(command: Command) -> Cost:
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        if process.returncode != 0:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode()}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def programs_of(name: str) -> Path | None:
    """The folder of programs of bench/NAME.yml, which is installed if need be."""
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "twofold" / name
    if not (cache / "installed").exists():
        tool = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
        if tool is None:
            print(f"Skipped the {name}: they need conda.", file=sys.stderr)
            return None
        create = ["env", "create", "--yes", "--quiet", "--prefix", str(cache), "--file"]
        subprocess.run([tool, *create, HERE / f"{name}.yml"], stdout=sys.stderr, check=True)
        (cache / "installed").touch()
    return cache / "bin"
