"""The `twofold` command of a wheel. It is outside the package, which is slow to import."""

import os
import sys


def main() -> None:
    os.execv(os.path.join(os.path.dirname(__file__), "twofold.program/bin/twofold"), sys.argv)
