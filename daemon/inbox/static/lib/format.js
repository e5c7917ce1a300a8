import { language, t } from './i18n.js';

const minute = 60_000;

/** English dates follow the browser's region, where that is an English-speaking one. */
const locale = () => (navigator.language.startsWith(language()) ? navigator.language : language());

/** @param {number} bytes */
export function formatBytes(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  const power = Math.min(3, Math.floor(Math.log10(bytes) / 3));
  const amount = bytes / 1000 ** power;
  return `${amount.toFixed(amount < 10 ? 1 : 0)} ${['KB', 'MB', 'GB'][power - 1]}`;
}

/** @type {Record<string, Intl.DateTimeFormat>} Making one is slow. */
const dateFormats = {};

/** @param {number | string} when */
export function formatDate(when) {
  dateFormats[locale()] ??= new Intl.DateTimeFormat(locale(), { dateStyle: 'medium', timeStyle: 'short' });
  return dateFormats[locale()].format(new Date(when));
}

/** @param {number} when */
function formatAge(when) {
  const minutes = Math.floor((Date.now() - when) / minute);
  if (minutes < 1) return t('age.now');
  if (minutes < 60) return t('age.minutes', { n: minutes });
  if (minutes < 24 * 60) return t('age.hours', { n: Math.floor(minutes / 60) });
  const date = new Date(when);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return date.toLocaleDateString(locale(), { day: 'numeric', month: 'short', year });
}

let timer = 0;

/**
 * An element that shows how long ago something was, and keeps up while it can be seen.
 * @param {number} when
 */
export function age(when) {
  const element = document.createElement('time');
  element.dateTime = new Date(when).toISOString();
  element.textContent = formatAge(when);
  timer ||= setTimeout(refreshAges, minute);
  return element;
}

function refreshAges() {
  clearTimeout(timer);
  const elements = document.hidden ? [] : [...document.querySelectorAll('time')];
  for (const element of elements) {
    const text = formatAge(Date.parse(element.dateTime));
    if (element.textContent !== text) element.textContent = text;
  }
  timer = elements.length > 0 ? setTimeout(refreshAges, minute) : 0;
}

document.addEventListener('visibilitychange', refreshAges);

/**
 * @param {{projectName: string, client: string}} question
 * @returns {string} What a question is listed under.
 */
export const originName = (question) => question.projectName || question.client;
