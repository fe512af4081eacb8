// The game in hand, and its history. The server makes each new position; this module only remembers them.
//
// Several browser tabs may show one game, so the saved record is the game, and `game` is this tab's copy of it.
// A tab changes the record only while it holds a lock, and only from a copy that is up to date.

import { same } from "./changes.js";
import { currentName, keepAsEarlier, loadGame, setAside } from "./saved.js";
import { ask } from "./server.js";
import { shared, Unreadable } from "./storage.js";

export const game = {
  puzzle: null, // the clues, which go with each request
  board: null, // what never changes in the picture, and the places that can be filled
  view: null, // the current position, its shapes, and Prolog's verdict
  conflict: null, // why the puzzle has no solution, once Prolog has said so
  level: "",
  done: [], // the changes that Undo takes back, the latest last
  undone: [], // the changes that Redo makes again, the next one last
  isSaved: true,
};

/**
 * "open":      there is a new puzzle.
 * "change":    there is a new position.
 * "interrupt": the player has done something, in this tab or another.
 * "busy":      the server has not answered yet.
 * "idle":      the server has answered everything.
 * "note":      there is something to remark on; `detail` is the text.
 * "fail":      something could not be done; `detail` is the error.
 */
export const events = new EventTarget();

export function announce(name, detail = null) {
  events.dispatchEvent(new CustomEvent(name, { detail }));
}

// The entries of the current position, by their place.
let values = new Map();
let marks = new Map();

let copiedText = null; // the saved record, as it was when this tab last read or wrote it
let queue = Promise.resolve();
let waiting = 0;

/** Run `task` after all the earlier ones, so that fast typing loses no move. */
function enqueue(task) {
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

/** Run a task that may change the saved games: after this tab's earlier ones, and while no other tab runs one. */
export function inTurn(task, { interrupts = true } = {}) {
  if (interrupts) announce("interrupt");
  // A browser that refuses storage refuses locks too, and then the tabs have nothing to share.
  return enqueue(shared.isSwitchedOn() ? () => navigator.locks.request("pysolve", task) : task);
}

/** Resolves when the moves made so far have been answered. */
export function settled() {
  return queue;
}

/** Ask the server something about the current position. */
export function askAboutGame(action, more = {}, signal = null) {
  return ask(action, { puzzle: game.puzzle, position: game.view.position, ...more }, signal);
}

/** The digit, or the number of bridges, that the player has entered at a place. */
export function valueAt(place) {
  return values.get(String(place.where)) ?? 0;
}

export function marksAt(place) {
  return marks.get(String(place.where)) ?? [];
}

/** Start a game from a record's `puzzle` and `position`. The current game of that kind joins the earlier ones. */
export async function begin(record) {
  const whole = await wholeGame(record);
  const name = currentName(record.puzzle.kind);
  const notes = [];
  const replaced = await orSetAside(name, notes, () => loadGame(name));
  if (replaced) {
    keepAsEarlier(replaced);
    notes.push("The game that this one has replaced is under Earlier games.");
  }
  open(whole, notes);
  save();
  announce("change");
}

/** Go on with the current game of a kind. If there is none that can be read, `makeNew` gives a record to start on. */
export async function resume(kind, makeNew) {
  const notes = [];
  const whole = await orSetAside(currentName(kind), notes, () => readCurrent(kind));
  if (!whole) {
    await begin(await makeNew());
    return notes.forEach((note) => announce("note", note));
  }
  copiedText = whole.text;
  game.isSaved = true;
  open(whole, notes);
  announce("change");
  follow(); // another tab may have saved the game while the server was answering
}

/** Change the game in hand. `next` gives its new `view`, `done` and `undone`, or null to leave it as it is. */
export async function update(next) {
  let after;
  // What another tab has saved takes a moment to show in this one, so we look again once the server has answered.
  do {
    const notes = [];
    await orSetAside(currentName(game.puzzle.kind), notes, catchUp);
    notes.forEach((note) => announce("note", note));
    after = await next();
  } while (isBehind());
  if (!after) return;
  take(after);
  save();
  announce("change");
}

/** Show what other tabs have saved. A record that cannot be read is left alone until this tab has a move to save. */
export function follow() {
  if (!game.view || !isBehind()) return;
  enqueue(async () => {
    try {
      await catchUp();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
  });
}

function isBehind() {
  const text = shared.text(currentName(game.puzzle.kind));
  return text !== null && text !== copiedText;
}

async function catchUp() {
  while (isBehind()) {
    const whole = await readCurrent(game.puzzle.kind);
    announce("interrupt");
    copiedText = whole.text;
    game.isSaved = true;
    if (same(whole.puzzle, game.puzzle)) take(whole);
    else open(whole, ["Another tab has opened this puzzle. The game that it replaced is under Earlier games."]);
    announce("change");
  }
}

/** The current game of a kind with the `text` of its record, or null if there is none. */
async function readCurrent(kind) {
  const [text, record] = [shared.text(currentName(kind)), loadGame(currentName(kind))];
  if (record && record.puzzle.kind !== kind) throw new Unreadable("its puzzle is of another kind");
  return record && { ...(await wholeGame(record)), text };
}

/** A record with its `board` and `view`. It throws `Unreadable` if the record's parts do not fit together. */
async function wholeGame({ puzzle, position, level = "", done = [], undone = [] }) {
  const whole = await ask("resume", { puzzle, position }).catch((error) => {
    throw error.status === 400 ? new Unreadable(error.message) : error;
  });
  const places = new Set(whole.board.places.map(({ where }) => String(where)));
  // A file may have drawn more bridges than its islands can take, so only digits have a highest value.
  const isValue = (value) => value >= 1 && value <= (whole.board.symbols.length || Infinity);
  const fits = (entries) =>
    entries.values.every(({ where, value }) => places.has(String(where)) && isValue(value)) &&
    entries.marks.every((noted) => noted.values.every(isValue));
  if (![...done, ...undone].every(({ removed, added }) => fits(removed) && fits(added))) {
    throw new Unreadable("its history does not fit its puzzle");
  }
  return { ...whole, level, done, undone };
}

/** What `read` gives. If it finds the record of that name unreadable, that is set aside, and `notes` gets a word. */
async function orSetAside(name, notes, read) {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    setAside(name);
    notes.push(`The saved game could not be opened, and has been set aside: ${error.message}.`);
    return null;
  }
}

function open({ puzzle, board, ...progress }, notes) {
  Object.assign(game, { puzzle, board, conflict: null });
  take(progress);
  announce("open");
  notes.forEach((note) => announce("note", note));
}

function take({ view, done, undone, level = game.level }) {
  Object.assign(game, { view, done, undone, level });
  values = new Map(view.position.values.map(({ where, value }) => [String(where), value]));
  marks = new Map(view.position.marks.map((noted) => [String(noted.cell), noted.values]));
}

function save() {
  const { puzzle, board, view, level, done, undone } = game;
  const name = currentName(puzzle.kind);
  const summary = { size: [board.rows, board.columns], solved: view.solved };
  game.isSaved = shared.save(name, { puzzle, level, position: view.position, done, undone, ...summary });
  copiedText = shared.text(name);
}
