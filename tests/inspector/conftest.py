import pytest
from playwright.sync_api import expect
from wiring import chromium

from pineal.games.firefighters import Firefighters

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Any error or warning in it fails the test, and so does a request to anywhere but its own server."""
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.on("pageerror", lambda error: faults.append(error.stack))
    # The test may take the server down first.
    page.on(
        "console",
        lambda line: "net::ERR_" in line.text or "willReadFrequently" in line.text or faults.append(line.text),
    )
    page.on(
        "request", lambda each: each.url.startswith(("http://127.0.0.1:", "file:", "data:")) or faults.append(each.url)
    )
    yield page
    page.close()
    assert not faults


@pytest.fixture(scope="session")
def house_fire(tmp_path_factory):
    path = tmp_path_factory.mktemp("fire") / "fire.rec"
    Firefighters(4).run(record=path)
    return path
