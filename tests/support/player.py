"""Using the page as a person does: by what its buttons and cells are called."""

import json
import re

from playwright.sync_api import expect

expect.set_options(timeout=60_000)  # only a guard against a hang


class Player:
    def __init__(self, page, address):
        self.page = page
        self.message = page.locator("#words")
        self.script_errors = []
        page.on("pageerror", lambda error: self.script_errors.append(error))
        page.goto(address)
        self.wait()

    def wait(self):
        """Until the server has answered every move."""
        expect(self.page.locator("#board")).to_have_attribute("aria-busy", "false")

    def reload(self):
        self.page.reload()
        self.wait()

    def button(self, name):
        return self.page.locator(f"button:text-is({json.dumps(name)}):visible")

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def spot(self, row, column):
        return self.page.locator(f'#spots [aria-label^="Row {row}, column {column}:"]')

    def centre(self, row, column):
        box = self.spot(row, column).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def write(self, row, column, *keys):
        self.spot(row, column).click()
        self.keys(*keys)

    def offer(self, kind, text):
        self.press("New puzzle")
        self.page.locator("#kind").select_option(kind)
        self.page.get_by_label("Paste a grid").fill(text)
        self.page.locator("#read").get_by_role("button", name="Play it").click()

    def open_reading_options(self):
        if not self.page.get_by_label("Which puzzle").is_visible():
            self.page.get_by_text("Reading options", exact=True).click()

    def paste(self, kind, text):
        self.offer(kind, text)
        expect(self.page.locator("#chooser")).to_be_hidden()
        self.wait()

    def sees(self, text):
        self.wait()
        expect(self.message).to_contain_text(text)

    def finds(self, row, column, text):
        expect(self.spot(row, column)).to_have_attribute("aria-label", f"Row {row}, column {column}: {text}")

    def names(self):
        """What a screen reader says of each thing on the board."""
        self.wait()
        return self.page.locator(".spot").evaluate_all("spots => spots.map(spot => spot.ariaLabel)")

    def grid(self, size):
        """The numbers that the cells say they hold, with 0 for an empty one."""
        found = [re.match(r"Row \d+, column \d+: (?:given )?(\d*)", name) for name in self.names()]
        values = [int(cell[1] or 0) for cell in found if cell]
        return [values[start : start + size] for start in range(0, size * size, size)]

    def stored(self, name):
        return json.loads(self.page.evaluate("name => localStorage.getItem(name)", f"pysolve.{name}"))

    def entries(self, kind):
        """The saved position, as a list of [where..., value]."""
        self.wait()
        position = self.stored(f"game.{kind}")["position"]
        return sorted([*entry["where"], entry["value"]] for entry in position["values"])
