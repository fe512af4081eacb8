"""Time each move of a whole game in Chromium, from the key press until its verdict is painted.

Beside it stands the floor: a request that does no work, and the same wait for the next frame.
It needs the `test` extra, and Chromium on PATH.
"""

import shutil
import statistics
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from playwright.sync_api import sync_playwright

from pybridge import generate, solve

from oracles import ORACLES
from support.player import Player
from support.serving import Server

# A message that is posted during a frame arrives just after that frame has been painted.
STOPWATCH = """() => {
    window.painted = () => new Promise((resolve) => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = resolve;
        channel.port2.postMessage(null);
    }));
    const board = document.getElementById("board");
    document.addEventListener("keydown", (event) => {
        window.lap = new Promise((resolve) => new MutationObserver(async (_, observer) => {
            if (board.ariaBusy === "true") return;
            observer.disconnect();
            await painted();
            resolve(performance.now() - event.timeStamp);
        }).observe(board, { attributeFilter: ["aria-busy"] }));
    }, { capture: true });
}"""
FLOOR = """async () => {
    const started = performance.now();
    const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: "{}" };
    await (await fetch("api/start", request)).text();
    await painted();
    return performance.now() - started;
}"""


def sudoku_moves(puzzle, solution):
    for row, givens in enumerate(puzzle):
        for column, given in enumerate(givens):
            if not given:
                yield (row + 1, column + 1), str(solution[row][column])


def hashi_moves(_puzzle, solution):
    for start, end, count in solution:
        for _ in range(count):
            yield start, "Shift+ArrowRight" if start[0] == end[0] else "Shift+ArrowDown"


def play(player, kind, size, moves):
    """The milliseconds of each move, and of the floor after it."""
    puzzle = generate(kind, size, difficulty="medium", seed=1)
    player.paste(kind, puzzle.text())
    times, floors = [], []
    for cell, key in moves(puzzle, solve(kind, puzzle)):
        player.spot(*cell).focus()
        player.page.evaluate("() => painted().then(() => null)")
        player.keys(key)
        times.append(player.page.evaluate("() => window.lap"))
        floors.append(player.page.evaluate(FLOOR))
    player.sees("Solved!")
    assert ORACLES[kind].is_solution(puzzle, player.grid(size) if kind == "sudoku" else player.entries(kind))
    return times, floors


def main():
    print("| A move, in ms | Moves | Median | 95% | Worst | Floor: median |\n|---|--:|--:|--:|--:|--:|")
    with Server() as server, sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        player = Player(playwright.chromium.launch(executable_path=program).new_page(), server.address)
        player.page.evaluate(STOPWATCH)
        for kind, size, moves in (("sudoku", 9, sudoku_moves), ("hashi", 25, hashi_moves)):
            times, floors = play(player, kind, size, moves)
            figures = statistics.median(times), statistics.quantiles(times, n=20)[-1], max(times)
            cells = [f"{figure:.0f}" for figure in (len(times), *figures, statistics.median(floors))]
            print(f"| {kind.capitalize()} {size} x {size} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
