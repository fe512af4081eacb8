// Starting the page, and choosing which game is in hand. The browser keeps one game of each kind.

import { isEmpty } from "./changes.js";
import { setUpChooser } from "./chooser.js";
import { events, game, inTurn, open, resume, same } from "./game.js";
import { checkPuzzle } from "./help.js";
import { listen } from "./input.js";
import { say, sayFailure } from "./message.js";
import { handlingOf } from "./puzzles.js";
import { addNotes, setUpScreen } from "./screen.js";
import { ask, connection, Unreachable } from "./server.js";
import { focusCursor } from "./spots.js";
import * as storage from "./storage.js";

/** The record of that name, or an empty one if there is none that can be read. */
function recall(name) {
  try {
    return storage.load(name) ?? {};
  } catch {
    return {};
  }
}

/** Go on with the saved game of a kind, or else start an easy one. */
async function turnTo(kind) {
  const name = `game.${kind.name}`;
  const notes = [];
  try {
    const saved = storage.load(name);
    if (saved) return await resume(saved);
  } catch (error) {
    if (error instanceof Unreachable || error.status >= 500) throw error;
    storage.setAside(name);
    notes.push(`The saved game could not be opened, and has been set aside: ${error.message}.`);
  }
  say({ title: "Prolog is making a puzzle…" });
  const size = handlingOf(kind.name).size ?? kind.sizes[0];
  open(await ask("generate", { kind: kind.name, size: String(size), level: "easy" }));
  addNotes(notes);
}

/** The puzzle on the command line is opened once for each run, unless the saved game is of that very puzzle. */
function shouldOpen(opening, lastRun) {
  if (opening.run === lastRun) return false;
  const saved = recall(`game.${opening.puzzle.kind}`);
  return !same(saved.puzzle, opening.puzzle) || !isEmpty(opening.view.position);
}

/** A puzzle that Prolog did not make may be impossible, which the player should hear before starting on it. */
async function bringIn(task) {
  await inTurn(task);
  if (game.view && !game.level && !game.view.solved) checkPuzzle();
}

async function start() {
  const catalogue = await ask("start");
  const { kinds, opening } = catalogue;
  const kindNamed = (name) => kinds.find((kind) => kind.name === name) ?? kinds[0];
  const last = recall("page");

  setUpScreen(kinds, (name) => bringIn(() => turnTo(kindNamed(name))));
  setUpChooser(catalogue, (whole, notes) =>
    bringIn(() => {
      open(whole);
      addNotes(notes);
      focusCursor();
    }),
  );
  listen();
  events.addEventListener("open", () => storage.save("page", { kind: game.puzzle.kind, run: opening?.run }));

  const kind = kindNamed(opening && opening.run !== last.run ? opening.puzzle.kind : last.kind);
  bringIn(() => (opening && shouldOpen(opening, last.run) ? open(opening) : turnTo(kind)));
}

connection.addEventListener("back", () => game.view || location.reload());
start().catch(sayFailure);
