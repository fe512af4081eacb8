import pytest

from support.browser import chromium
from support.serving import Server


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def join():
    """Opens the page in a browser tab. The test fails if a script on it raises an error."""
    from support.player import Player

    players = []

    def open_page(page, server):
        players.append(Player(page, server.address))
        return players[-1]

    yield open_page
    assert [error for player in players for error in player.script_errors] == []


@pytest.fixture(scope="package")
def tab(browser, server):
    """One browser tab serves all these tests, because opening one costs more than most tests do."""
    from support.player import Player

    with browser.new_page() as page:
        yield Player(page, server.address)


@pytest.fixture
def player(tab):
    tab.script_errors.clear()
    yield tab
    tab.keys("Escape")  # closes a dialog that the test has left open
    assert tab.script_errors == []
