// Draws a command's output, which the daemon has already split into lines and styles.
import { h, subscribe, t } from '../../lib/index.js';

const KEPT_LINES = 2000;
const AT_END_PIXELS = 24;

/**
 * @typedef {{text: string, colour?: string, background?: string, bold?: boolean, dim?: boolean, italic?: boolean, underline?: boolean, inverse?: boolean}} Span
 * @typedef {{spans: Span[], level?: string}} Line
 * @typedef {{first?: boolean, skipped?: boolean, erase?: number, lines: Line[], unfinished: Line}} Update
 */

/**
 * @param {{id: string, log_path: string}} run
 * @param {AbortSignal} signal
 */
export function outputView(run, signal) {
  const skipped = h('div', { class: 'command-skipped', hidden: true }, t('runner.skipped', { path: run.log_path }));
  const lines = h('div', {});
  const unfinished = h('div', {});
  const view = h('div', { class: 'command-output', tabindex: 0, role: 'log', 'aria-live': 'off', 'aria-label': t('runner.output') },
    skipped, lines, unfinished);

  // It follows the end unless the reader has scrolled up.
  let following = true;
  const follow = () => {
    if (following) view.scrollTop = view.scrollHeight;
  };
  view.addEventListener('scroll', () => {
    following = view.scrollHeight - view.scrollTop - view.clientHeight < AT_END_PIXELS;
  });
  const resized = new ResizeObserver(follow);
  resized.observe(view);
  signal.addEventListener('abort', () => resized.disconnect());

  subscribe('command-output', run.id, (/** @type {Update} */ update) => {
    if (update.first || update.skipped) {
      lines.replaceChildren();
      skipped.hidden = !update.skipped;
    }
    for (let n = update.erase ?? 0; n > 0; n--) lines.lastChild?.remove();
    lines.append(...update.lines.map(drawLine));
    for (let n = lines.childElementCount; n > KEPT_LINES; n--) {
      lines.firstChild?.remove();
      skipped.hidden = false;
    }
    unfinished.replaceChildren(...(update.unfinished.spans.length ? [drawLine(update.unfinished)] : []));
    follow();
  }, signal);
  return view;
}

/** @param {Line} line */
function drawLine(line) {
  const element = document.createElement('div');
  element.className = `command-line ${line.level ? `command-${line.level}` : ''}`;
  element.append(...line.spans.map(drawSpan));
  return element;
}

/** @param {Span} span */
function drawSpan({ text, ...style }) {
  if (Object.keys(style).length === 0) return text;
  const element = h('span', {}, text);
  const [colour, background] = style.inverse ? [style.background ?? '0', style.colour ?? '7'] : [style.colour, style.background];
  // Black is grey on the bare screen, and backgrounds are dimmed for light text; black on a background needs neither.
  const onBadge = colour === '0' && background;
  if (colour) element.style.color = onBadge ? '#000' : cssColour(colour);
  if (background) element.style.backgroundColor = `color-mix(in srgb, ${cssColour(background)} ${onBadge ? 100 : 55}%, black)`;
  if (style.bold) element.style.fontWeight = '700';
  if (style.dim) element.style.opacity = '0.7';
  if (style.italic) element.style.fontStyle = 'italic';
  if (style.underline) element.style.textDecoration = 'underline';
  return element;
}

/** @param {string} colour */
function cssColour(colour) {
  return colour.startsWith('#') ? colour : `var(--ansi-${colour})`;
}
