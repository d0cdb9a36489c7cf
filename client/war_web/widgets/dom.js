// Building elements. Strings only ever become text nodes, so a name cannot become markup.

/** @import { Layout } from "../core/types.js" */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties Or just the class.
 * @param {Child[]} children
 */
export function h(tag, properties = "", ...children) {
  const element = document.createElement(tag);
  const all = typeof properties === "string" ? { className: properties } : properties;
  for (const [name, value] of Object.entries(all)) {
    // Older browsers have these only as attributes.
    if (name === "role" || name.startsWith("aria")) {
      element.setAttribute(name.replace("aria", "aria-").toLowerCase(), String(value));
    } else if (name === "translate") {
      element.setAttribute(name, value ? "yes" : "no");
    } else {
      Object.assign(element, { [name]: value });
    }
  }
  element.append(...present(children));
  return element;
}

/** @type {(label: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (label, onclick, className = "") =>
  h("button", { type: "button", className, onclick }, label);

/** @type {(children: Child[]) => (Node | string)[]} */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/** As a value of a sentence, it keeps a place for an element. */
export const SLOT = "\ufffc";

/** @type {(sentence: string, ...elements: Element[]) => Child[]} They fill its slots in turn. */
export const withSlot = (sentence, ...elements) =>
  sentence.split(SLOT).flatMap((words, index) => [words, elements[index]]);

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Refill an element only when what it shows has changed, so a button is not replaced mid-tap.
 * @type {(element: Element, facts: unknown, build: () => Child[]) => void}
 */
export function show(element, facts, build) {
  const key = JSON.stringify(facts);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  const buttons = () => [...element.querySelectorAll("button")];
  const had = buttons();
  const focused = had.findIndex((button) => button.matches(":focus"));
  element.replaceChildren(...present(build()));
  if (focused < 0) return;
  // The focus stays on the same button, or on its other state, but never moves on to a neighbour.
  const label = (/** @type {Element} */ of) => of.getAttribute("aria-label") ?? of.textContent;
  const twin = buttons().find((button) => label(button) === label(had[focused]));
  (twin ?? (buttons().length === had.length ? buttons()[focused] : null))?.focus();
}

/** @type {(element: Element, text: string) => void} */
export const setText = (element, text) => show(element, text, () => [text]);

/** @type {(element: HTMLElement, name: string, value: unknown) => void} Only a change costs. */
export function setStyle({ style }, name, value) {
  if (style.getPropertyValue(name) !== String(value)) style.setProperty(name, String(value));
}

/** @type {(element: Element, classes: Record<string, unknown>) => void} */
export function setClasses(element, classes) {
  for (const [name, on] of Object.entries(classes)) element.classList.toggle(name, Boolean(on));
}

const LARGEST_REM = 1.625;

/**
 * Lay out a grid's children as large as will fit, in the first layout that can be read at that size.
 * Their styles are in `em`, and this sets the `em`. If even the last is too small, the grid scrolls.
 * It gives a way to fit them again, for when their number changes.
 * @type {(grid: HTMLElement, layouts: Layout[]) => () => void}
 */
export function fitChildren(grid, layouts) {
  const observer = new ResizeObserver(([{ contentRect: box }]) => {
    const remPx = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    for (const { name, widthEm, heightEm, leastPx } of layouts) {
      let best = { columns: 1, px: 0 };
      for (let columns = 1; columns <= grid.children.length; columns++) {
        const rows = Math.ceil(grid.children.length / columns);
        const px = Math.min(
          LARGEST_REM * remPx,
          box.width / columns / widthEm,
          box.height / rows / heightEm,
        );
        if (px > best.px) best = { columns, px };
      }
      // A shared screen has a larger rem, as it is read from further away.
      const fits = best.px >= leastPx * (remPx / 16) ** 0.85;
      const columns = fits ? best.columns : Math.max(1, Math.floor(box.width / widthEm / leastPx));
      grid.dataset.layout = name;
      setClasses(grid, { overfull: !fits });
      grid.style.setProperty("--columns", String(columns));
      grid.style.setProperty("--unit", `${Math.max(leastPx, Math.floor(best.px * 10) / 10)}px`);
      if (fits) return;
    }
  });
  observer.observe(grid);
  return () => {
    observer.unobserve(grid);
    observer.observe(grid);
  };
}

/**
 * Set an element's `--unit` to the largest `em` at which its content fits in one of these shapes.
 * @type {(element: HTMLElement, shapes: { widthEm: number, heightEm: number }[]) => void}
 */
export function fitContent(element, shapes) {
  new ResizeObserver(([{ contentRect: box }]) => {
    const sizes = shapes.map((s) => Math.min(box.width / s.widthEm, box.height / s.heightEm));
    element.style.setProperty("--unit", `${Math.floor(Math.max(...sizes))}px`);
  }).observe(element);
}

/** @param {string} name Of a style sheet that would spoil other screens. */
export const loadStyles = (name) =>
  new Promise((loaded) => {
    const { href } = new URL(`../styles/${name}`, import.meta.url);
    document.head.append(h("link", { rel: "stylesheet", href, onload: loaded, onerror: loaded }));
  });

/** The dialog that is in front, or failing that the body. All else is inert. */
export const topLayer = () =>
  [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;

/** @type {string[]} One message may bring several lines, and the last must not wipe the rest. */
let announced = [];

/** @param {string} text For a screen reader. */
export function announce(text) {
  announced.push(text);
  topLayer().querySelector(":scope > [aria-live]")?.replaceChildren(announced.join(" "));
  queueMicrotask(() => {
    announced = [];
  });
}

/** For a dialog, behind which the page's own is inert and so silent. */
export const announcer = () => h("div", { className: "unseen", ariaLive: "polite" });
