// The saved games: the current one of each kind, and the earlier ones that a new puzzle has replaced.

import { isChange, isEmpty, isPosition, same } from "./changes.js";
import { shared, Unreadable } from "./storage.js";

// Of the earlier games that are solved or were never begun, only so many stay. All the others stay until deleted.
const SPARE_GAMES_KEPT = 10;
const NO_ROOM = "the browser's storage is full, so the saved game could not be kept; delete some under Earlier games";

export function currentName(kind) {
  return `game.${kind}`;
}

/** The saved game of that name, or null if there is none. It throws `Unreadable` if it has not the form of one. */
export function loadGame(name) {
  const record = shared.load(name);
  if (!record) return null;
  const { puzzle, position, level = "", done = [], undone = [] } = record;
  if (typeof puzzle?.kind !== "string" || typeof level !== "string") throw new Unreadable("its puzzle is damaged");
  if (!isPosition(position)) throw new Unreadable("its position is damaged");
  if (![done, undone].every((changes) => Array.isArray(changes) && changes.every(isChange))) {
    throw new Unreadable("its history is damaged");
  }
  return { ...record, level, done, undone };
}

/** The saved games whose names start so, each with its `name`. Those that cannot be read are left out. */
function gamesUnder(start) {
  return shared.namesStartingWith(start).flatMap((name) => {
    try {
      return { ...loadGame(name), name };
    } catch {
      return [];
    }
  });
}

/** The one that was `replaced` last comes first. */
export function earlierGames() {
  return gamesUnder("earlier.").sort((one, other) => other.replaced - one.replaced);
}

/** The current game of a kind, if there is one that can be read, and then the earlier games. */
export function gamesToGoOnWith(kind) {
  return [...gamesUnder("game.").filter(({ name }) => name === currentName(kind)), ...earlierGames()];
}

export function isBegun({ position, done, undone }) {
  return !isEmpty(position) || done.length + undone.length > 0;
}

/** Copy a game to the earlier ones, because another is about to take its place. It throws if there is no room. */
export function keepAsEarlier(record) {
  const contents = ({ puzzle, position, done, undone }) => [puzzle, position, done, undone];
  const earlier = earlierGames();
  const name = earlier.find((kept) => same(contents(kept), contents(record)))?.name ?? `earlier.${crypto.randomUUID()}`;
  if (!shared.save(name, { ...record, replaced: Date.now() })) throw new Error(NO_ROOM);
  const spare = earlierGames().filter((kept) => kept.solved || !isBegun(kept));
  for (const kept of spare.slice(SPARE_GAMES_KEPT)) shared.remove(kept.name);
}

/** Move a record that cannot be read out of the way. It throws if there is no room. */
export function setAside(name) {
  const aside = `${name}.unread`;
  if (shared.text(aside) !== null) copy(aside, `${aside}.${crypto.randomUUID()}`);
  copy(name, aside);
  shared.remove(name);
}

function copy(from, to) {
  if (!shared.saveText(to, shared.text(from))) throw new Error(NO_ROOM);
}
