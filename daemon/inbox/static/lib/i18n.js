import { Emitter } from './dom.js';

/** @type {Map<string, Promise<Record<string, string>>>} */
const catalogues = new Map();
/** @type {Record<string, string>} */
let messages = {};
let current = '';
let wanted = '';

export const languageChanged = new Emitter();

/** Each language under its own name. */
export const languageNames = { en: 'English', 'zh-CN': '简体中文', 'zh-TW': '繁體中文' };

export const language = () => current;

/**
 * Switches the page's language. A catalogue that cannot be fetched leaves it as it is.
 * @param {string} next
 */
export async function useLanguage(next) {
  wanted = next;
  if (!catalogues.has(next)) {
    catalogues.set(next, fetch(new URL(`../${next}.json`, import.meta.url)).then((response) => response.json()));
  }
  const loaded = await catalogues.get(next)?.catch(() => void catalogues.delete(next));
  if (!loaded || wanted !== next || current === next) return;
  messages = loaded;
  current = document.documentElement.lang = next;
  languageChanged.emit();
}

/** @param {string} key */
export const hasMessage = (key) => key in messages;

/**
 * @param {string} key
 * @param {Record<string, unknown>} [values]
 */
export function t(key, values = {}) {
  const message = (String(values.n) === '1' && messages[`${key}.one`]) || messages[key] || key;
  return message.replace(/\{(\w+)\}/g, (placeholder, name) => (name in values ? String(values[name]) : placeholder));
}

/**
 * @param {import('./types.js').Argument[]} args Names and values in turn. A value may be a failure's cause.
 * @returns {Record<string, string>}
 */
function valuesOf(args) {
  const spell = (/** @type {import('./types.js').Argument} */ value) => (typeof value === 'string' ? value : t(value.key, valuesOf(value.args ?? [])));
  return Object.fromEntries(args.flatMap((name, at) => (at % 2 ? [] : [[name, spell(args[at + 1])]])));
}

/** A failure for people to read, in the page's language. */
export class Problem extends Error {
  /** @param {Partial<import('./types.js').Failure>} failure */
  constructor({ key = '', args = [], message = '', hint = '' }) {
    const values = valuesOf(args);
    super(hasMessage(key) ? t(key, values) : message);
    this.key = key;
    this.hint = hasMessage(`${key}.hint`) ? t(`${key}.hint`, values) : hint;
  }
}
