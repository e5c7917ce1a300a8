import { dialogIsOpen, onAbort } from './dom.js';

/**
 * @typedef {object} Binding
 * @property {string | string[]} keys Such as 'Alt+A', 'Mod+Enter' (Ctrl or Cmd) or the range 'Alt+1-9'.
 * @property {string} label A catalogue key, for the list under `?`.
 * @property {(event: KeyboardEvent, digit: number) => unknown} run
 * @property {AbortSignal} [signal]
 * @property {boolean} [repeats] Whether holding the key runs it again.
 */

const onMac = /Mac|iPhone|iPad/.test(navigator.platform);

/** @type {Set<Binding>} */
export const bindings = new Set();

/** @param {Binding} binding */
export function bindKey(binding) {
  bindings.add(binding);
  onAbort(binding.signal, () => bindings.delete(binding));
}

/**
 * The caps to press. Option alone types characters on a Mac, so Alt is Control+Option there.
 * @param {string} keys
 */
export function keyCaps(keys) {
  /** @type {Record<string, string>} */
  const names = {
    ArrowUp: '↑', ArrowDown: '↓', Escape: 'Esc', '1-9': '1–9',
    ...(onMac ? { Mod: '⌘', Alt: '⌃⌥', Shift: '⇧', Enter: '↩' } : { Mod: 'Ctrl' }),
  };
  return keys.split('+').map((part) => names[part] ?? part);
}

/**
 * A tooltip that names its key.
 * @param {string} label
 * @param {string} [keys]
 */
export const keyHint = (label, keys) => (keys ? `${label} (${keyCaps(keys).join(onMac ? '' : '+')})` : label);

/**
 * Safari ends the composition before the key that confirmed it, which then has only this code.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** @param {EventTarget | null} target */
const takesText = (target) => target instanceof Element && target.matches('textarea, select, input:not([type=checkbox], [type=radio])');

/**
 * The letter as the layout prints it; for digits and other alphabets, the key's place.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  if (/^[a-z]$/i.test(event.key)) return event.key.toUpperCase();
  return (event.altKey && /^(?:Key|Digit)(.)$/.exec(event.code)?.[1]) || event.key;
}

/**
 * @param {string} keys
 * @param {KeyboardEvent} event
 */
function matches(keys, event) {
  const parts = keys.split('+');
  const key = parts.pop() ?? '';
  const [mod, alt, shift] = ['Mod', 'Alt', 'Shift'].map((name) => parts.includes(name));
  const needsShift = key === '?' || key === '/'; // on some layouts
  if (event.altKey !== alt || (event.ctrlKey || event.metaKey) !== (mod || (alt && onMac))) return false;
  if (event.shiftKey !== shift && !needsShift) return false;
  if (!mod && !alt && key.length === 1 && takesText(event.target)) return false;
  if (key === '1-9') return /^[1-9]$/.test(keyName(event));
  return key === keyName(event) || (needsShift && key === event.key);
}

document.addEventListener('keydown', (event) => {
  if (event.defaultPrevented || isComposing(event) || dialogIsOpen()) return;
  const binding = [...bindings].findLast(({ keys }) => [keys].flat().some((one) => matches(one, event)));
  if (!binding) return;
  event.preventDefault();
  if (!event.repeat || binding.repeats) binding.run(event, Number(keyName(event)));
});
