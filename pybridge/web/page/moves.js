// The player's moves.

import { applied, reverted } from "./changes.js";
import { askAboutGame, game, inTurn, marksAt, record, show, valueAt } from "./game.js";

const EMPTY = { values: [], marks: [] };

async function play(place, value) {
  record(await askAboutGame("play", { move: { where: place.where, value } }));
}

async function pencil(place, noted) {
  record(await askAboutGame("play", { pencil: { cell: place.where[0], values: noted } }));
}

/** A move is dropped if another puzzle has been opened while it waited for its turn. */
function moveAt(place, task) {
  inTurn(() => game.board.places.includes(place) && task());
}

export function enter(place, value) {
  moveAt(place, () => play(place, value));
}

/** Go to the place's next value, and from the highest back to none. */
export function cycle(place) {
  moveAt(place, () => play(place, (valueAt(place) + 1) % (game.board.highest + 1)));
}

export function toggleMark(place, value) {
  moveAt(place, () => {
    const noted = marksAt(place);
    return pencil(place, noted.includes(value) ? noted.filter((mark) => mark !== value) : [...noted, value]);
  });
}

/** Erase the place's value, or its pencil marks if it has no value. */
export function erase(place) {
  moveAt(place, () => (marksAt(place).length && !valueAt(place) ? pencil(place, []) : play(place, 0)));
}

export function restart() {
  inTurn(async () => record(await askAboutGame("play", { position: EMPTY })));
}

export function undo() {
  inTurn(() => travel(game.done, game.undone, reverted));
}

export function redo() {
  inTurn(() => travel(game.undone, game.done, applied));
}

/** Move the last change of one list to the other, and go to the position that `follow` makes of it. */
async function travel(from, to, follow) {
  if (!from.length) return;
  const view = await askAboutGame("play", { position: follow(game.view.position, from.at(-1)) });
  to.push(from.pop());
  show(view);
}
