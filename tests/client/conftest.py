from collections.abc import Iterator
from typing import Any

import pytest

from support.survey import Respondent


@pytest.fixture
def person(browser: Any) -> Iterator[Respondent]:
    """A respondent in a tab of their own, which takes its size and its clock with it."""
    driver = browser.driver
    first = driver.current_window_handle
    driver.switch_to.new_window("tab")
    yield Respondent(browser)
    browser.reset()
    for tab in set(driver.window_handles) - {first}:
        driver.switch_to.window(tab)
        driver.close()
    driver.switch_to.window(first)
