from collections.abc import Callable
from typing import Any

version: str

def run(request: str, streams: list[Any], hear: Callable[[int, Any], None], /) -> int: ...
def use_for_parquet(read: Callable[[bytes, bool], Any], writer: type, /) -> None: ...
