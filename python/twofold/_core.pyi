from collections.abc import Callable
from typing import Any, TypeAlias

from twofold._messages import Listener

_Function: TypeAlias = Callable[[dict[str, Any], Listener], Any]

def spell(table: Any, /) -> list[str]: ...

version: str
batch_rows: _Function
count: _Function
estimate: _Function
evaluate: _Function
fit: _Function
forecast: _Function
keygen: _Function
plan: _Function
randomize: _Function
receipt: _Function
release: _Function
restore: _Function
schema: _Function
tally: _Function
