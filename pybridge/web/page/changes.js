// The steps of a game's history. A position has two lists of entries, `values` and `marks`.
// A change holds only the entries that it `removed` and `added`, so a long history stays small.

/** The entries of one position that another does not have. */
function without(position, other) {
  function lacking(list) {
    const known = new Set(other[list].map((entry) => JSON.stringify(entry)));
    return position[list].filter((entry) => !known.has(JSON.stringify(entry)));
  }
  return { values: lacking("values"), marks: lacking("marks") };
}

export function isEmpty({ values, marks }) {
  return values.length + marks.length === 0;
}

/** The change from one position to another, or null if they are the same. */
export function changeBetween(before, after) {
  const [removed, added] = [without(before, after), without(after, before)];
  return isEmpty(removed) && isEmpty(added) ? null : { removed, added };
}

export function applied(position, { removed, added }) {
  const { values, marks } = without(position, removed);
  return { values: [...values, ...added.values], marks: [...marks, ...added.marks] };
}

export function reverted(position, { removed, added }) {
  return applied(position, { removed: added, added: removed });
}

/** The position at which a saved game began. */
export function startOf({ position, done }) {
  return done.reduceRight(reverted, position);
}

export function same(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** Whether some stored data has the form of a position. */
export function isPosition(data) {
  const isListOf = (list, isItem) => Array.isArray(list) && list.every(isItem);
  const isCell = (cell) => isListOf(cell, Number.isInteger);
  return (
    isListOf(data?.values, (entry) => isListOf(entry?.where, isCell) && Number.isInteger(entry.value)) &&
    isListOf(data?.marks, (entry) => isCell(entry?.cell) && isListOf(entry.values, Number.isInteger))
  );
}

export function isChange(data) {
  return isPosition(data?.removed) && isPosition(data?.added);
}
