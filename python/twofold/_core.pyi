from typing import Any

from twofold._messages import Listener
from twofold._results import Outcome

version: str

def run(verb: str, keywords: dict[str, Any], listener: Listener, /) -> Outcome: ...
def keywords(verb: str, /) -> dict[str, str]: ...
def spell(table: Any, /) -> list[str]: ...
