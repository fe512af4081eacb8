// Small helpers for making elements. Text always goes in as text, and is never read as HTML.

export function byId(id) {
  return document.getElementById(id);
}

/** An element with these properties. Each child is a node or a string. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Prolog's reasons start in lower case and have no full stop. */
export function sentence(text) {
  return capitalised(text) + (/[.?!]$/.test(text) ? "" : ".");
}
