// Builds elements. Whatever a game has named or said goes in as a text node, and never as markup.

/** @returns {any} */
export const byId = (id) => document.getElementById(id);

/** `h("p.dim", {title: "..."}, "text", child)`. A child that is null, false or "" is left out. @returns {any} */
export function h(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const part of parts.flat(3)) {
    if (part instanceof Node || typeof part === "string" || typeof part === "number") {
      element.append(part instanceof Node ? part : String(part));
    } else if (part) {
      for (const [name, value] of Object.entries(part)) {
        if (name === "style") Object.entries(value).forEach(([key, each]) => element.style.setProperty(key, each));
        else if (name.includes("-") || name === "role") element.setAttribute(name, value);
        else element[name] = value;
      }
    }
  }
  return element;
}

const drawnFrom = new WeakMap();

/** Fills an element afresh only if its data has changed, so that focus and selection last. True if it did. */
export function refill(element, data, build) {
  const text = JSON.stringify(data ?? null);
  if (drawnFrom.get(element) === text) return false;
  drawnFrom.set(element, text);
  const focusable = () => [...element.querySelectorAll("button, input, select")];
  const focused = focusable().indexOf(document.activeElement);
  element.replaceChildren(...h("div", build()).childNodes);
  focusable()[focused]?.focus({ preventScroll: true });
  return true;
}

/** Gives a select these `[value, words]`, and keeps its choice if that is still among them. */
export function setOptions(select, options) {
  const chosen = select.value;
  if (refill(select, options, () => options.map(([value, words]) => h("option", { value }, words)))) {
    if (options.some(([value]) => value === chosen)) select.value = chosen;
  }
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const nameOf = (ref) => ref.slice(1);

export function seconds(time) {
  const tenths = Math.round(time * 10);
  return tenths < 6000 ? `${(tenths / 10).toFixed(1)} s` : `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export const table = (rows) => h("table", rows.map((row) => h("tr", row.map((cell) => h("td", cell)))));
