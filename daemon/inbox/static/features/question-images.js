import { api, apiBlob, blobURL, h, icon, iconButton, t } from '../lib/index.js';
import { currentAttacher } from './images/attacher.js';
import { preview } from './images/preview.js';

/** @typedef {{host: string, private?: boolean}} Consent */

/** Tells every image that waits for a click that its host is now trusted. */
const trusted = new EventTarget();

/**
 * Fills in the images of a question, each in its own time.
 * @param {HTMLElement} element @param {{id: string, imageCount: number}} question @param {AbortSignal} signal
 */
export function mount(element, question, signal) {
  const base = `/api/images/${encodeURIComponent(question.id)}/shown`;
  const mostImages = 20;
  const spans = /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll('.md-image'));
  // The first one past the limit says so; the rest stay as their descriptions.
  for (const span of [...spans].slice(0, mostImages + 1 - question.imageCount)) {
    span.replaceWith(shownImage(`${base}/summary/${span.dataset.image}`, span.textContent ?? '', signal));
  }
  if (question.imageCount > 0) {
    const images = Array.from({ length: question.imageCount }, (_, index) => shownImage(`${base}/message/${index}`, '', signal));
    element.append(h('div', { class: 'images-gallery' }, images));
  }
}

/** @param {string} path @param {string} description @param {AbortSignal} signal */
function shownImage(path, description, signal) {
  const slot = h('span', { class: 'images-shown' });
  /** @type {Consent[]} */
  const clicks = [];
  /** @type {Consent | undefined} */
  let waitingFor;
  // An image inside a link is still ours to click.
  slot.addEventListener('click', (event) => event.preventDefault());
  trusted.addEventListener('host', () => waitingFor && !waitingFor.private && load(), { signal });

  /** @param {Node} mark @param {Array<Node | string>} lines @param {HTMLElement[]} buttons */
  const card = (mark, lines, ...buttons) => slot.replaceChildren(h('span', { class: 'images-card' }, mark,
    h('span', { class: 'images-card-text' }, description ? h('strong', {}, description) : null, lines.map((line) => h('span', {}, line))),
    buttons.length > 0 ? h('span', { class: 'images-card-buttons' }, buttons) : null));
  /** @param {string} label @param {() => unknown} onclick */
  const button = (label, onclick) => h('button', { class: 'button small', onclick }, t(label));

  /** @param {string} [always] a host to trust from now on */
  async function load(always) {
    waitingFor = undefined;
    card(h('span', { class: 'images-spinner' }), [h('span', { class: 'muted' }, t('images.loading'))]);
    try {
      const { name, needs, url } = await api('POST', path, { clicks, always }, signal);
      if (always) trusted.dispatchEvent(new Event('host'));
      if (needs) ask(needs, url);
      else await show(name);
    } catch (error) {
      if (!signal.aborted) card(icon('image'), [h('span', { class: 'error' }, /** @type {Error} */ (error).message)], button('images.retry', () => load()));
    }
  }

  /** @param {Consent} needs @param {string} url */
  function ask(needs, url) {
    waitingFor = needs;
    /** @param {string} [always] */
    const agree = (always) => {
      clicks.push(needs);
      return load(always);
    };
    card(icon('image'),
      [t(needs.private ? 'images.ask_private' : 'images.ask', { host: needs.host }), h('span', { class: 'muted mono images-url', title: url }, url)],
      button('images.load', () => agree()), ...(needs.private ? [] : [button('images.always', () => agree(needs.host))]));
  }

  /** @param {string} name */
  async function show(name) {
    const src = await blobURL(path, signal);
    const image = h('img', { src, alt: description || name, draggable: 'false' });
    await new Promise((resolve, reject) => {
      image.addEventListener('load', resolve);
      image.addEventListener('error', () => reject(new Error(t('images.not_an_image', { name }))));
    });
    /** Bound when clicked, so that the copy goes to the reply that was on screen then. */
    const annotation = () => {
      const attacher = currentAttacher();
      return attacher ? [{ label: 'images.annotate', run: () => attacher.annotateCopy(name, () => apiBlob('GET', path)) }] : [];
    };
    slot.replaceChildren(
      h('button', { class: 'images-picture', title: description || name, onclick: () => preview(name, src, annotation()) }, image),
      h('span', { class: 'images-tile-actions' },
        currentAttacher() && iconButton('edit', t('images.annotate_named', { name }), () => annotation()[0]?.run())));
  }

  void load();
  return slot;
}
