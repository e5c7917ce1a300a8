/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */

/**
 * Builds an element. Children that are text stay text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any> | null} [attributes] `onclick` and the like add listeners; false and null are left out.
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  if (tag === 'button') element.setAttribute('type', 'button');
  // Children first: a select takes its value from among them.
  fill(element, ...children);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined) continue;
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'value' || name === 'checked') Object.assign(element, { [name]: value });
    else if (name.startsWith('aria-') || name === 'spellcheck' || name === 'draggable') element.setAttribute(name, String(value));
    else if (value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  return element;
}

/**
 * Replaces an element's children, as `h` takes them.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const leaves = children.flat(2).filter((child) => child !== null && child !== undefined && child !== false);
  element.replaceChildren(...leaves.map((leaf) => (leaf instanceof Node ? leaf : String(leaf))));
}

/** @param {string} text A message, which may have commands between backticks. */
export const withCode = (text) => text.split('`').map((part, at) => (at % 2 ? h('code', { class: 'mono' }, part) : part));

/**
 * Leaves equal text alone, so that a screen reader does not say it again.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Dialogs are children of the body; a search of the whole page would take a while under a long question. */
export const dialogIsOpen = () => [...document.body.children].some((child) => child.matches('dialog[open]'));

/**
 * Runs `end` when the signal aborts, or now if it has.
 * @param {AbortSignal | undefined} signal
 * @param {() => void} end
 */
export function onAbort(signal, end) {
  if (signal?.aborted) end();
  else signal?.addEventListener('abort', end, { once: true });
}

/**
 * A list of listeners. One that throws does not keep the news from the others.
 * @template [News=void]
 */
export class Emitter {
  /** @type {Set<(news: News) => unknown>} */
  #listeners = new Set();

  /**
   * @param {(news: News) => unknown} listener
   * @param {AbortSignal} [signal]
   */
  on(listener, signal) {
    this.#listeners.add(listener);
    onAbort(signal, () => this.#listeners.delete(listener));
  }

  /** @param {News} news */
  emit(news) {
    for (const listener of [...this.#listeners]) {
      try {
        if (this.#listeners.has(listener)) listener(news);
      } catch (error) {
        reportError(error);
      }
    }
  }
}

/** Runs one job at a time: starting the next aborts the signal of the last. */
export class Latest {
  #controller = new AbortController();

  /** @param {AbortSignal} [parent] */
  constructor(parent) {
    onAbort(parent, () => this.stop());
    this.parent = parent;
  }

  next() {
    this.stop();
    if (!this.parent?.aborted) this.#controller = new AbortController();
    return this.#controller.signal;
  }

  stop() {
    this.#controller.abort();
  }
}
