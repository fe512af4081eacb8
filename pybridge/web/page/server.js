// Asking the server, and noticing when it has gone away.

import { byId } from "./dom.js";

const RETRY_MILLISECONDS = 1000;

/** Fires "back" when the server answers again. */
export const connection = new EventTarget();

export class Unreachable extends Error {}

/** The server's reply. If the request is refused, it throws an error with the server's `message` and `status`. */
export async function ask(action, request = {}, signal = null) {
  let response, reply;
  try {
    response = await fetch(`api/${action}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal,
    });
    reply = await response.text();
  } catch {
    signal?.throwIfAborted();
    waitForServer();
    throw new Unreachable("the server is not answering");
  }
  signal?.throwIfAborted();
  if (response.ok) return JSON.parse(reply);
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw Object.assign(new Error(isJson ? JSON.parse(reply).error : reply), { status: response.status });
}

async function waitForServer() {
  const banner = byId("offline");
  if (!banner.hidden) return;
  // The browser keeps the games of each port apart.
  byId("command").textContent = `pysolve web --port ${location.port || 80}`;
  banner.hidden = false;
  while (!(await isServerUp())) await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  banner.hidden = true;
  connection.dispatchEvent(new Event("back"));
}

async function isServerUp() {
  try {
    return (await fetch("icon.svg", { cache: "no-store" })).ok;
  } catch {
    return false;
  }
}
