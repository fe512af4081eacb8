// What the browser keeps between visits. docs/web.md describes the records.

const VERSION = 1;

/** The record of that name, or null if there is none. It throws if the record cannot be read. */
export function load(name) {
  const text = stored(name);
  if (text === null) return null;
  const record = JSON.parse(text);
  if (record.version !== VERSION) throw new Error(`it has version ${record.version}, and this page reads ${VERSION}`);
  return record;
}

/** Returns false if the browser's storage is full or switched off. */
export function save(name, record) {
  return store(name, JSON.stringify({ version: VERSION, ...record }));
}

/** Keep a copy of a record that cannot be read, because a new one is about to take its place. */
export function setAside(name) {
  store(`${name}.unread`, stored(name));
}

function stored(name) {
  try {
    return localStorage.getItem(`pysolve.${name}`);
  } catch {
    return null;
  }
}

function store(name, text) {
  try {
    localStorage.setItem(`pysolve.${name}`, text);
    return true;
  } catch {
    return false;
  }
}
