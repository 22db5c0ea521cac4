"""The browser fixture must notice what the tests of pages rely on it to notice."""


def test_a_request_and_an_error_are_recorded(browser, tmp_path):
    page = tmp_path / "page.html"
    page.write_text('<img src="absent.png"><script>throw new Error("broken")</script>')
    url = browser.open(page)
    assert [r.url for r in browser.requests()] == [url, (tmp_path / "absent.png").as_uri()]
    assert any("broken" in message for message in browser.errors())

    browser.reset()
    assert browser.requests() == browser.errors() == []


def test_the_body_of_a_form_is_recorded(browser, tmp_path):
    page = tmp_path / "form.html"
    page.write_text('<form method="post"><input name="job"><button>Send</button></form>')
    browser.open(page)
    browser.find("input").send_keys("nurse")
    browser.find("button").click()
    browser.wait_until(lambda: len(browser.requests()) > 1)
    assert [(r.method, r.body) for r in browser.requests()[1:]] == [("POST", "job=nurse")]
