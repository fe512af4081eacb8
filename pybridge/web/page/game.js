// The game in hand, and its history. The server makes each new position; this module only remembers them.

import { ask } from "./server.js";
import * as storage from "./storage.js";

const LONGEST_HISTORY = 300;
const EMPTY = { values: [], marks: [] };

export const game = {
  puzzle: null, // the clues, which go with each request
  board: null, // what never changes in the picture, and the places that can be filled
  view: null, // the current position, its shapes, and Prolog's verdict
  level: "",
  positions: [], // the history, for undo and redo
  index: 0, // where the current position is in the history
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
export function open({ puzzle, board, view, level = "" }, positions = [view.position], index = 0) {
  Object.assign(game, { puzzle, board, view, level, positions, index });
  announce("open");
  show(view);
}

/** Go on with a record from the browser's storage. */
export async function resume({ puzzle, level, positions, index }) {
  const whole = await ask("resume", { puzzle, position: positions[index] });
  open({ ...whole, level }, positions, index);
}

/** Make `view` the current position, as one step to undo. */
export function record(view) {
  if (!same(view.position, game.view.position)) {
    game.positions = [...game.positions.slice(0, game.index + 1), view.position].slice(-LONGEST_HISTORY);
    game.index = game.positions.length - 1;
  }
  show(view);
}

function show(view) {
  game.view = view;
  const { puzzle, level, positions, index } = game;
  const name = `game.${puzzle.kind}`;
  // If the storage has no room for the history, the position alone may still fit.
  game.isSaved =
    storage.save(name, { puzzle, level, positions, index }) ||
    storage.save(name, { puzzle, level, positions: [view.position], index: 0 });
  announce("change");
}

export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** The digit, or the number of bridges, that the player has entered at a place. */
export function valueAt(place) {
  return game.view.position.values.find(({ where }) => String(where) === String(place.where))?.value ?? 0;
}

export function marksAt(place) {
  return game.view.position.marks.find(({ cell }) => String(cell) === String(place.where))?.values ?? [];
}

async function play(place, value) {
  record(await askAboutGame("play", { move: { where: place.where, value } }));
}

async function pencil(place, values) {
  record(await askAboutGame("play", { pencil: { cell: place.where[0], values } }));
}

export function enter(place, value) {
  inTurn(() => play(place, value));
}

/** Go to the place's next value, and from the highest back to none. */
export function cycle(place) {
  inTurn(() => play(place, (valueAt(place) + 1) % (game.board.highest + 1)));
}

export function toggleMark(place, value) {
  inTurn(() => {
    const marks = marksAt(place);
    return pencil(place, marks.includes(value) ? marks.filter((mark) => mark !== value) : [...marks, value]);
  });
}

/** Erase the place's value, or its pencil marks if it has no value. */
export function erase(place) {
  inTurn(() => (marksAt(place).length && !valueAt(place) ? pencil(place, []) : play(place, 0)));
}

export function restart() {
  inTurn(async () => record(await askAboutGame("play", { position: EMPTY })));
}

/** Undo with -1, and redo with 1. */
export function travel(steps) {
  inTurn(async () => {
    const position = game.positions[game.index + steps];
    if (!position) return;
    const view = await askAboutGame("play", { position });
    game.index += steps;
    show(view);
  });
}
