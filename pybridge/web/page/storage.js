// What the browser keeps between visits, as named records. docs/reference/playing.md describes them.

const VERSION = 1;
const PREFIX = "pysolve.";

/** A record is there, but cannot be used. */
export class Unreadable extends Error {}

class Records {
  /** `area` gives a Storage. It throws if the browser has switched that off. */
  constructor(area) {
    this.area = area;
  }

  isSwitchedOn() {
    return Boolean(attempt(this.area, null));
  }

  /** The record as it is stored, or null if there is none. */
  text(name) {
    return attempt(() => this.area().getItem(PREFIX + name), null);
  }

  /** The record, or null if there is none. It throws `Unreadable`. */
  load(name) {
    const text = this.text(name);
    if (text === null) return null;
    const record = attempt(() => JSON.parse(text), null);
    if (!record?.version) throw new Unreadable("it is damaged");
    if (record.version === VERSION) return record;
    throw new Unreadable(`it has version ${record.version}, and this page reads ${VERSION}`);
  }

  /** The record, or an empty one if there is none that can be read. */
  recall(name) {
    return attempt(() => this.load(name), null) ?? {};
  }

  /** Returns false if the storage is full or switched off. */
  save(name, record) {
    return this.saveText(name, JSON.stringify({ version: VERSION, ...record }));
  }

  saveText(name, text) {
    return attempt(() => {
      this.area().setItem(PREFIX + name, text);
      return true;
    }, false);
  }

  remove(name) {
    attempt(() => this.area().removeItem(PREFIX + name), null);
  }

  namesStartingWith(start) {
    const keys = attempt(() => Object.keys(this.area()), []);
    return keys.filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
  }
}

/** What `task` returns, or `otherwise` if it throws. */
function attempt(task, otherwise) {
  try {
    return task();
  } catch {
    return otherwise;
  }
}

/** Shared by all the browser's tabs that show this page. */
export const shared = new Records(() => localStorage);

/** For this browser tab alone. These records outlast a reload. */
export const thisTab = new Records(() => sessionStorage);
