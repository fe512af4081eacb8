// The player's moves. Each is plain data, so those that the server has not answered yet can outlast a reload.

import { applied, changeBetween, reverted, same } from "./changes.js";
import { askAboutGame, game, inTurn, marksAt, update, valueAt } from "./game.js";
import { thisTab } from "./storage.js";

const EMPTY = { values: [], marks: [] };

// What each move makes of the game in hand, in the form that `update` takes.
const OUTCOMES = {
  enter: ({ place, value }) => play(place, value),
  cycle: ({ place }) => play(place, (valueAt(place) + 1) % (game.board.highest + 1)),
  erase: ({ place }) => (marksAt(place).length && !valueAt(place) ? pencil(place, []) : play(place, 0)),
  restart: () => step({ position: EMPTY }),
  adopt: ({ from, to }) => (changeBetween(from, game.view.position) ? null : step({ position: to })),

  toggleMark({ place, value }) {
    const noted = marksAt(place);
    return pencil(place, noted.includes(value) ? noted.filter((mark) => mark !== value) : [...noted, value]);
  },

  async undo() {
    const change = game.done.at(-1);
    if (!change) return null;
    const view = await askAboutGame("play", { position: reverted(game.view.position, change) });
    return { view, done: game.done.slice(0, -1), undone: [...game.undone, change] };
  },

  async redo() {
    const change = game.undone.at(-1);
    if (!change) return null;
    const view = await askAboutGame("play", { position: applied(game.view.position, change) });
    return { view, done: [...game.done, change], undone: game.undone.slice(0, -1) };
  },
};

const unanswered = new Set();

function play(place, value) {
  return step({ move: { where: place.where, value } });
}

function pencil(place, noted) {
  return step({ pencil: { cell: place.where[0], values: noted } });
}

/** The game after the server has played `request`, as one step to undo. */
async function step(request) {
  const view = await askAboutGame("play", request);
  const change = changeBetween(game.view.position, view.position);
  return change ? { view, done: [...game.done, change], undone: [] } : { view, done: game.done, undone: game.undone };
}

function submit(name, details = {}, options = {}) {
  return carryOut({ name, puzzle: game.puzzle, ...details }, options);
}

/** A move is dropped if another puzzle has been opened while it waited for its turn. */
function carryOut(move, options = {}) {
  unanswered.add(move);
  return inTurn(async () => {
    try {
      if (game.view) await update(() => (same(move.puzzle, game.puzzle) ? OUTCOMES[move.name](move) : null));
    } finally {
      unanswered.delete(move);
    }
  }, options);
}

/** To be called as the page goes away. */
export function keepUnanswered() {
  thisTab.save("unanswered", { moves: [...unanswered] });
}

/** Make the moves that were waiting when the page went away. */
export function makeUnanswered() {
  for (const move of thisTab.recall("unanswered").moves ?? []) carryOut(move);
  thisTab.remove("unanswered");
}

export function enter(place, value) {
  submit("enter", { place, value });
}

/** Go to the place's next value, and from the highest back to none. */
export function cycle(place) {
  submit("cycle", { place });
}

export function toggleMark(place, value) {
  submit("toggleMark", { place, value });
}

/** Erase the place's value, or its pencil marks if it has no value. */
export function erase(place) {
  submit("erase", { place });
}

export function restart() {
  submit("restart");
}

export function undo() {
  submit("undo");
}

export function redo() {
  submit("redo");
}

/** Go to a `view` that help has worked out from the current position, unless another move comes first. */
export function adopt(view, options = {}) {
  return submit("adopt", { from: game.view.position, to: view.position }, options);
}
