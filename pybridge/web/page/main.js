// Starting the page, and choosing which game is in hand.

import { changeBetween, isEmpty, same, startOf } from "./changes.js";
import { setUpChooser } from "./chooser.js";
import { getBack, setUpEarlier } from "./earlier.js";
import { announce, begin, events, follow, game, inTurn, resume } from "./game.js";
import { listen } from "./input.js";
import { say, sayFailure } from "./message.js";
import { makeUnanswered } from "./moves.js";
import { currentName, gamesToGoOnWith } from "./saved.js";
import { setUpScreen } from "./screen.js";
import { ask, connection } from "./server.js";
import { focusCursor } from "./spots.js";
import { shared, thisTab } from "./storage.js";

/** The record with which to begin a whole game from the server. */
function recordOf({ puzzle, view, level }) {
  return { puzzle, position: view.position, level };
}

/** Go on with the saved game of a kind, or else start an easy one. */
function turnTo(kind) {
  return resume(kind.name, () => {
    say({ title: "Prolog is making a puzzle…" });
    return ask("generate", { kind: kind.name, size: String(kind.size), level: "easy" }).then(recordOf);
  });
}

/**
 * The puzzle on the command line is opened once for each run of the command.
 * But a tab that is reloaded after the same command has been restarted goes on with whatever it was showing.
 */
function shouldOpen(opening) {
  if (!opening || opening.run === shared.recall("page").run) return false;
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  return !(isReload && same(thisTab.recall("command").record, recordOf(opening)));
}

/** If a saved game began as the command's does, the player goes on with that one. */
async function openFromCommand(opening) {
  const { puzzle, position } = recordOf(opening);
  const found = gamesToGoOnWith(puzzle.kind).find(
    (saved) => same(saved.puzzle, puzzle) && (isEmpty(position) || !changeBetween(startOf(saved), position)),
  );
  if (!found) await begin({ puzzle, position });
  else if (found.name === currentName(puzzle.kind)) await resume(puzzle.kind, () => ({ puzzle, position }));
  else await getBack(found.name);
  shared.save("page", { kind: puzzle.kind, run: opening.run });
}

function rememberKind() {
  const { kind } = game.puzzle;
  thisTab.save("page", { kind });
  shared.save("page", { ...shared.recall("page"), kind });
}

async function start() {
  const { kinds, opening } = await ask("start");
  const kindNamed = (name) => kinds.find((kind) => kind.name === name) ?? kinds[0];

  setUpScreen(kinds, (name) => inTurn(() => turnTo(kindNamed(name))));
  setUpEarlier(kinds);
  setUpChooser(kinds, (whole, notes) =>
    inTurn(async () => {
      await begin(recordOf(whole));
      notes.forEach((note) => announce("note", note));
      focusCursor();
    }),
  );
  listen();
  events.addEventListener("open", rememberKind);
  addEventListener("storage", follow);
  addEventListener("pageshow", follow); // a page that the Back button brings back has missed the changes

  const lastKind = kindNamed(thisTab.recall("page").kind ?? shared.recall("page").kind);
  if (shouldOpen(opening)) inTurn(() => openFromCommand(opening));
  else inTurn(() => turnTo(lastKind));
  thisTab.save("command", { record: opening && recordOf(opening) });
  makeUnanswered();
}

connection.addEventListener("back", () => (game.view ? follow() : location.reload()));
start().catch(sayFailure);
