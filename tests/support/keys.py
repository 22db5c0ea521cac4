"""Fixed keys, so that a test gives the same answer on every run."""

import json
from pathlib import Path

SECRET = "2b21fc5d49e6a5f01fb1b58bf034addcab6e2655e05ce76958955b05b690d9f3"


def write_key(path="key", secret=SECRET):
    """A key as `twofold keygen` writes it. `secret` has up to 64 hexadecimal digits."""
    stored = {"format": 2, "kind": "key", "version": "2.0.0", "key": f"{secret:0>64}"}
    Path(path).write_text(json.dumps(stored))
    return path
