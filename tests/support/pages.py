"""What the tests of the public page and of the private report share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains, Keys

PHONE = {"width": 375, "height": 667, "deviceScaleFactor": 1, "mobile": False}
# A sheet of A4 within the usual margins.
PAPER = {"width": 640, "height": 970, "deviceScaleFactor": 1, "mobile": False}
CLIPPED = """return [...document.querySelectorAll('html, .scroll, .stairs, pre')]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.innerText.slice(0, 99))"""
CARDS = """return Object.fromEntries([...document.querySelectorAll('article')].map(card => [
    card.querySelector('h3').textContent,
    [...card.querySelectorAll('tbody tr')].map(tr => [...tr.cells].map(c => c.textContent))
]))"""


@contextmanager
def shown_on(browser: Any, size: dict[str, Any]) -> Iterator[None]:
    driver = browser.driver
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    driver.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"media": "print" if size is PAPER else ""}
    )
    try:
        yield
    finally:
        driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": ""})


def open_cleanly(browser: Any, page: str) -> str:
    """Checks that a page loads nothing and is nowhere clipped, and returns its text."""
    browser.reset()
    url = browser.open(Path(page))
    assert browser.errors() == []
    assert [request.url for request in browser.requests()] == [url]
    assert browser.find_all("script, img") == []
    assert not (clipped := browser.run(CLIPPED)), clipped[0]
    for size in (PHONE, PAPER):
        with shown_on(browser, size):
            assert not (clipped := browser.run(CLIPPED)), clipped[0]
    return browser.run("return document.body.textContent")


def first_screen(browser: Any) -> str:
    """The text of the paragraphs that a phone shows whole without scrolling."""
    script = """return [...document.querySelectorAll('h1, h2, p, li')]
        .filter(e => e.checkVisibility() && e.getBoundingClientRect().bottom <= innerHeight)
        .map(e => e.textContent).join('\\n')"""
    with shown_on(browser, PHONE):
        return browser.run(script)


def find_pair(browser: Any, first: str, second: str) -> list[str]:
    """What the page says of two columns, which are chosen with the keyboard alone."""
    ActionChains(browser.driver).send_keys(Keys.TAB).perform()
    while browser.driver.switch_to.active_element.tag_name == "summary":
        ActionChains(browser.driver).send_keys(Keys.TAB).perform()
    ActionChains(browser.driver).send_keys(first, Keys.TAB, second).perform()
    return [
        line
        for line in browser.run("return document.querySelector('.found').innerText").splitlines()
        if line
    ]
