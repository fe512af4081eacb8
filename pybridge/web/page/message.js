// The card in which the page speaks to the player. A screen reader reads out what appears in it.

import { drawBoard } from "./board.js";
import { same } from "./changes.js";
import { byId, element, sentence } from "./dom.js";
import { game } from "./game.js";
import { Unreachable } from "./server.js";

const IMPOSSIBLE = "This puzzle is impossible";

/** `tone` is plain, good, bad or hint. `actions` maps each button's text to its function, the main one first. */
export function say({ tone = "plain", title, text = "", items = [], footnote = "", actions = {} }) {
  const card = byId("message");
  card.className = tone;
  const words = [element("h2", {}, title)];
  if (text) words.push(element("p", {}, text));
  if (items.length) words.push(element("ul", {}, ...items.map((item) => element("li", {}, item))));
  if (footnote) words.push(element("small", {}, footnote));
  // Saying the same thing after each move would make a screen reader repeat it.
  if (byId("words").textContent !== words.map((part) => part.textContent).join("")) {
    byId("words").replaceChildren(...words);
    byId("words").scrollTop = 0;
  }
  offer(actions);
  // On a phone the card may lie below the screen. A broken rule shows on the board, so that needs no scrolling.
  if (tone === "good" || Object.keys(actions).length) card.scrollIntoView({ block: "nearest" });
}

/** Buttons that are there already stay, so that a click or the focus is not lost when the words change. */
function offer(actions) {
  const row = byId("actions");
  const names = Object.keys(actions);
  if (!same(names, [...row.children].map((button) => button.textContent))) {
    const hadFocus = byId("message").contains(document.activeElement);
    row.replaceChildren(...names.map((name) => element("button", {}, name)));
    row.firstChild?.classList.add("primary");
    if (hadFocus) (row.firstChild ?? byId("message")).focus({ preventScroll: true });
  }
  for (const button of row.children) button.onclick = actions[button.textContent];
}

/** Draw the position as it stands, and give Prolog's verdict on it. */
export function showVerdict() {
  const { faults, solved, position } = game.view;
  drawBoard();
  byId("board").classList.toggle("solved", solved);
  if (solved) {
    const actions = { "Another puzzle": () => byId("new").click() };
    say({ tone: "good", title: "Solved!", text: "Prolog has checked every rule.", actions });
  } else if (game.conflict && !position.values.length) {
    showConflict();
  } else if (game.conflict) {
    // The proof starts from the empty board, so once there are entries it is left to Check.
    const items = faults.map((fault) => sentence(fault.reason));
    if (!faults.length) drawBoard({ wrong: game.conflict.cells.map((at) => [at]) });
    say({ tone: "bad", title: IMPOSSIBLE, text: sentence(game.conflict.reason), items });
  } else if (faults.length) {
    const title = faults.length === 1 ? "A rule is broken" : "Rules are broken";
    say({ tone: "bad", title, items: faults.map((fault) => sentence(fault.reason)) });
  } else if (position.values.length) {
    say({ title: "No rule is broken", text: "Check tells you whether you are still on the way to a solution." });
  } else {
    say({ title: "Your move", text: "Prolog judges each move. If you are stuck, ask for a hint." });
  }
}

/** Show why the puzzle has no solution. */
export function showConflict() {
  const { cells, front, reason, proof, note } = game.conflict;
  drawBoard({ front, wrong: cells.map((at) => [at]) });
  say({ tone: "bad", title: IMPOSSIBLE, text: sentence(reason), items: proof.map(sentence), footnote: note });
}

export function sayFailure(error) {
  const title = error instanceof Unreachable ? "That was not done" : "That did not work";
  say({ tone: "bad", title, text: sentence(error.message) });
}
