// Building elements. Strings only ever become text nodes, so a name cannot become markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties Or just the class.
 * @param {Child[]} children
 */
export function h(tag, properties = "", ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  element.append(...present(children));
  return element;
}

/** @type {(label: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (label, onclick, className = "") =>
  h("button", { type: "button", className, onclick }, label);

/** @type {(children: Child[]) => (Node | string)[]} */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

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
  element.replaceChildren(...present(build()));
}

/** @type {(element: Element, text: string) => void} */
export const setText = (element, text) => show(element, text, () => [text]);

/** @type {(element: Element, classes: Record<string, unknown>) => void} */
export function setClasses(element, classes) {
  for (const [name, on] of Object.entries(classes)) element.classList.toggle(name, Boolean(on));
}

/**
 * Lay out a grid's children as large as will fit. Their styles are in `em`, and this sets the `em`.
 * @type {(grid: HTMLElement, widthEm: number, heightEm: number, mostPx: number) => void}
 */
export function fitChildren(grid, widthEm, heightEm, mostPx) {
  new ResizeObserver(([{ contentRect: box }]) => {
    let best = { columns: 1, px: 0 };
    for (let columns = 1; columns <= grid.children.length; columns++) {
      const rows = Math.ceil(grid.children.length / columns);
      const px = Math.min(mostPx, box.width / columns / widthEm, box.height / rows / heightEm);
      if (px > best.px) best = { columns, px };
    }
    grid.style.setProperty("--columns", String(best.columns));
    grid.style.setProperty("--unit", `${Math.floor(best.px * 10) / 10}px`);
  }).observe(grid);
}

/** @param {string} text For a screen reader. */
export function announce(text) {
  document.getElementById("announcer")?.replaceChildren(text);
}
