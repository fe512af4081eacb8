// The game in hand, and its history. The server makes each new position; this module only remembers them.

import { changeBetween } from "./changes.js";
import { ask } from "./server.js";
import * as storage from "./storage.js";

export const game = {
  puzzle: null, // the clues, which go with each request
  board: null, // what never changes in the picture, and the places that can be filled
  view: null, // the current position, its shapes, and Prolog's verdict
  level: "",
  done: [], // the changes that Undo takes back, the latest last
  undone: [], // the changes that Redo makes again, the next one last
  isSaved: true,
};

/**
 * "open":   there is a new puzzle.
 * "change": there is a new position.
 * "busy":   the player has done something, and the server has not answered yet.
 * "idle":   the server has answered everything.
 * "fail":   something could not be done; `detail` is the error.
 */
export const events = new EventTarget();

function announce(name, detail = null) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}

// The entries of the current position, by their place.
let values = new Map();
let marks = new Map();

let queue = Promise.resolve();
let waiting = 0;

/** Run `task` after all the earlier ones, so that fast typing loses no move. */
export function inTurn(task) {
  waiting += 1;
  announce("busy");
  queue = queue
    .then(task)
    .catch((error) => announce("fail", error))
    .finally(() => {
      waiting -= 1;
      if (waiting === 0) announce("idle");
    });
  return queue;
}

/** Resolves when the moves made so far have been answered. */
export function settled() {
  return queue;
}

/** Ask the server something about the current position. */
export function askAboutGame(action, more = {}, signal = null) {
  return ask(action, { puzzle: game.puzzle, position: game.view.position, ...more }, signal);
}

/** Start on a whole game from the server. */
export function open({ puzzle, board, view, level = "", done = [], undone = [] }) {
  Object.assign(game, { puzzle, board, view, level, done, undone });
  announce("open");
  show(view);
}

/** Go on with a record from the browser's storage. */
export async function resume(saved) {
  open({ ...saved, ...(await ask("resume", { puzzle: saved.puzzle, position: saved.position })) });
}

/** Make `view` the current position, as one step to undo. */
export function record(view) {
  const change = changeBetween(game.view.position, view.position);
  if (change) {
    game.done.push(change);
    game.undone = [];
  }
  show(view);
}

export function show(view) {
  game.view = view;
  values = new Map(view.position.values.map(({ where, value }) => [String(where), value]));
  marks = new Map(view.position.marks.map((noted) => [String(noted.cell), noted.values]));
  const { puzzle, level, done, undone } = game;
  game.isSaved = storage.save(`game.${puzzle.kind}`, { puzzle, level, position: view.position, done, undone });
  announce("change");
}

export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** The digit, or the number of bridges, that the player has entered at a place. */
export function valueAt(place) {
  return values.get(String(place.where)) ?? 0;
}

export function marksAt(place) {
  return marks.get(String(place.where)) ?? [];
}
