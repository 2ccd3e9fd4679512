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

/** As `h`, for SVG. Every name is an attribute. @returns {any} */
export function svg(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.classList.add(...classes.filter(Boolean));
  for (const part of parts.flat(3)) {
    if (part instanceof Node || typeof part === "string") element.append(part);
    else if (part) Object.entries(part).forEach(([name, value]) => element.setAttribute(name, value));
  }
  return element;
}

const drawnFrom = new WeakMap();

function isNew(element, data) {
  const text = JSON.stringify(data ?? null);
  return drawnFrom.get(element) !== text && Boolean(drawnFrom.set(element, text));
}

/** Fills an element afresh only if its data has changed, so that focus and selection last. True if it did. */
export function refill(element, data, build) {
  if (!isNew(element, data)) return false;
  const focusable = () => [...element.querySelectorAll("button, input, select")];
  const focused = focusable().indexOf(document.activeElement);
  element.replaceChildren(...h("div", build()).childNodes);
  focusable()[focused]?.focus({ preventScroll: true });
  return true;
}

function morph(old, fresh) {
  const [had, wanted] = [[...old.childNodes], [...fresh.childNodes]];
  had.slice(wanted.length).forEach((child) => child.remove());
  wanted.forEach((child, index) => {
    const was = had[index];
    if (!was) return old.append(child);
    if (was.nodeName !== child.nodeName || was.dataset?.key !== child.dataset?.key) return was.replaceWith(child);
    if (!was.attributes) return was.data === child.data || (was.data = child.data);
    const steady = was.matches(".steady") && child.matches(".steady");
    for (const name of new Set([...was.getAttributeNames(), ...child.getAttributeNames()])) {
      const value = child.getAttribute(name);
      if (value === was.getAttribute(name) || (steady && name === "style")) continue;
      if (value === null) was.removeAttribute(name);
      else if (name === "style") was.style.cssText = value; // A debrief's policy forbids the attribute.
      else was.setAttribute(name, value);
    }
    morph(was, child);
  });
}

/** As `refill`, for what changes in every step: it keeps its elements, and so a click or a scroll that is under way.
 * One with another `data-key` is made anew. One of the class `steady` never shrinks, so what follows it stays put. */
export function patch(element, data, build) {
  if (!isNew(element, data)) return false;
  morph(element, h("div", build()));
  const steady = [...element.querySelectorAll(".steady")].map((each) => [each, each.getBoundingClientRect().height]);
  for (const [each, height] of steady) each.style.minHeight = `${height}px`;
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
