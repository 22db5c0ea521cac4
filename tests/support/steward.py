"""Somebody who works on the workbench's page, with a mouse or with the keyboard alone."""

from typing import Any

from selenium.webdriver import ActionChains, Keys

# The control whose name begins so, once it is ready and no change is on its way.
FIND = """const [name, tags] = arguments;
if (document.querySelector("main.waits")) return null;
const nameOf = (e) => e.ariaLabel || e.title || (e.labels?.[0] ?? e).textContent.trim();
const within = document.querySelector("dialog[open]") ?? document.getElementById("page");
const found = [...within.querySelectorAll(tags)]
  .filter((e) => !e.disabled && e.ariaDisabled !== "true" && nameOf(e).startsWith(name));
return found.find((e) => nameOf(e) === name) ?? found[0];"""
# About how many presses of Tab lead to an element, or of Shift+Tab if that is negative.
TABS = """const [target] = arguments, active = document.activeElement;
const stops = [...(target.closest("dialog") ?? document).querySelectorAll(
  "a, button:enabled, select, input:not([type=radio]), input:checked, iframe, [tabindex='0']")];
const from = stops.indexOf(active);
return from < 0 ? 1 : stops.indexOf(target) - from;"""
UNNAMED = """return [...document.querySelectorAll("button, input, select, iframe, [role=slider]")]
  .filter((e) => !(e.ariaLabel || e.title || (e.labels?.[0] ?? e).textContent.trim()))
  .map((e) => e.outerHTML);"""


class Steward:
    """Uses the mouse, and the keyboard only to type."""

    def __init__(self, browser: Any) -> None:
        self.browser = browser

    def control(self, name: str, tags: str = "button, input") -> Any:
        try:
            return self.browser.wait_until(lambda: self.browser.run(FIND, name, tags), 30)
        except Exception as error:
            raise AssertionError(f"there is no {name!r} in:\n{self.text()}") from error

    def text(self) -> str:
        return str(self.browser.run("return document.body.innerText"))

    def sees(self, words: str) -> None:
        try:
            self.browser.wait_until(lambda: words in self.text(), 30)
        except Exception as error:
            raise AssertionError(f"there is no {words!r} in:\n{self.text()}") from error
        assert self.browser.run(UNNAMED) == []

    def keys(self, *keys: str) -> None:
        ActionChains(self.browser.driver, duration=0).send_keys(*keys).perform()

    def reach(self, element: Any) -> None:
        self.browser.run("arguments[0].scrollIntoView({ block: 'center' })", element)
        ActionChains(self.browser.driver, duration=0).click(element).perform()

    def press(self, name: str) -> None:
        self.reach(self.control(name))

    def type(self, name: str, text: str) -> None:
        self.reach(self.control(name, "input"))
        actions = ActionChains(self.browser.driver, duration=0)
        actions.key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL)
        actions.send_keys(text, Keys.ENTER).perform()

    def choose(self, name: str, words: str) -> None:
        options = self.control(name, "select").find_elements("css selector", "option")
        next(option for option in options if option.text.startswith(words)).click()

    def select(self, column: str) -> None:
        self.reach(self.control(column, "[role=option]"))

    def nudge(self, name: str, pixels: int) -> None:
        """Moves an edge of the histogram to the right."""
        handle = self.control(name, "[role=slider]")
        self.browser.run("arguments[0].scrollIntoView({ block: 'center' })", handle)
        actions = ActionChains(self.browser.driver, duration=0)
        actions.drag_and_drop_by_offset(handle, pixels, 0).perform()


class Typist(Steward):
    """Never touches the mouse."""

    def reach(self, element: Any) -> None:
        for _ in range(20):
            tabs = self.browser.run(TABS, element)
            if tabs == 0:
                return
            actions = ActionChains(self.browser.driver, duration=0)
            if tabs < 0:
                actions.key_down(Keys.SHIFT).send_keys(Keys.TAB * -tabs).key_up(Keys.SHIFT)
            else:
                actions.send_keys(Keys.TAB * tabs)
            actions.perform()
        raise AssertionError(f"Tab does not lead to {element.get_attribute('outerHTML')}")

    def press(self, name: str) -> None:
        super().press(name)
        self.keys(Keys.SPACE)

    def choose(self, name: str, words: str) -> None:
        self.reach(self.control(name, "select"))
        self.keys(words)

    def select(self, column: str) -> None:
        option = self.control(column, "[role=option]")
        place = self.browser.find_all("[role=option]").index(option)
        self.reach(self.browser.find("[role=listbox]"))
        self.keys(Keys.HOME, Keys.DOWN * place)

    def nudge(self, name: str, pixels: int) -> None:
        self.reach(self.control(name, "[role=slider]"))
        self.keys(Keys.RIGHT)
