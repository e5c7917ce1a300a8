// The frame around the three views, and the way between them.

import { setSetting } from '../lib/api.js';
import { fill, h, Latest, withCode } from '../lib/dom.js';
import { originName } from '../lib/format.js';
import { language, languageChanged, languageNames, Problem, t, useLanguage } from '../lib/i18n.js';
import { icon, iconButton } from '../lib/icons.js';
import { bindKey, keyHint } from '../lib/keys.js';
import { connection, onMessage } from '../lib/live.js';
import { model } from '../lib/model.js';
import { toast } from '../lib/toast.js';
import { logo } from './attention.js';
import { showHelp } from './help.js';
import { showQuestions } from './questions.js';
import { readerProject } from './reader.js';

/**
 * @typedef {object} Frame What a view is given.
 * @property {HTMLElement} side
 * @property {HTMLElement} main
 * @property {AbortSignal} signal
 * @property {(target: string) => void} remember Notes the place, for a reload.
 * @property {(pane: 'side' | 'main') => void} reveal Chooses the pane that a narrow window shows.
 */

/** @typedef {(frame: Frame, target: string, unasked: boolean) => void} View */

/** @type {Record<string, {icon: string, label: string, keys: string, show?: View, load?: () => Promise<View>}>} */
const views = {
  questions: { icon: 'inbox', label: 'inbox.questions', keys: 'Alt+I', show: showQuestions },
  history: { icon: 'history', label: 'inbox.history', keys: 'Alt+H', load: async () => (await import('./history.js')).showHistory },
  settings: { icon: 'settings', label: 'inbox.settings', keys: 'Alt+S', load: async () => (await import('./settings.js')).showSettings },
};

const nav = h('nav', { class: 'nav' });
const count = h('span', { class: 'nav-count' });
const side = h('aside', { class: 'side' });
const main = h('main', { class: 'main' });
const foot = h('footer', { class: 'foot' });
const banners = h('div', { class: 'banners', role: 'alert' });
const app = h('div', { class: 'app' }, banners, nav, side, main, foot);
const showing = new Latest();

let current = 'questions';
let remembering = 0;

/** @param {string} place Noted after a pause, since browsers ration changes of address. */
function remember(place) {
  clearTimeout(remembering);
  remembering = setTimeout(() => history.replaceState(null, '', `/#${new URLSearchParams({ show: `${current}/${place}` })}`), 100);
}

/**
 * @param {string} target A question's id, a view's name, or "history/ID".
 * @param {{unasked?: boolean}} [options]
 */
async function go(target, { unasked = false } = {}) {
  const [name, ...rest] = target.split('/');
  current = Object.hasOwn(views, name) ? name : 'questions';
  const signal = showing.next();
  fill(side);
  fill(main);
  drawNav();
  /** @type {Frame} */
  const frame = { side, main, signal, remember, reveal: (pane) => (app.dataset.pane = pane) };
  remember('');
  frame.reveal('main');
  const show = views[current].show ?? await views[current].load?.().catch(unavailable);
  if (!signal.aborted) show?.(frame, name === current ? rest.join('/') : target, unasked);
}

/** A browser never tries a failed module again, so the page starts afresh once the daemon is back. */
function unavailable() {
  connection.changed.on(() => connection.status === 'online' && location.reload());
  return undefined;
}

function drawNav() {
  fill(nav, logo, Object.entries(views).map(([name, view]) => h('button', {
    class: `nav-item nav-${name}`,
    'aria-current': name === current ? 'page' : null,
    title: keyHint(t(view.label), view.keys),
    onclick: () => go(name),
  }, icon(view.icon), h('span', { class: 'nav-label' }, t(view.label)), name === 'questions' && count)));
}

/** @param {string} next A project with a language of its own keeps having one. */
const chooseLanguage = (next) => setSetting('language', next, readerProject('language'));

function drawFoot() {
  const hadFocus = foot.querySelector('select') === document.activeElement;
  const choice = h('select', {
    'aria-label': t('setting.language'),
    title: keyHint(t('setting.language'), 'Alt+L'),
    value: language(),
    onchange: () => chooseLanguage(choice.value).finally(() => (choice.value = language())),
  }, Object.entries(languageNames).map(([code, name]) => h('option', { value: code, lang: code }, name)));
  fill(foot, h('label', { class: 'inline-choice language' }, icon('globe'), choice), h('span', { class: 'spacer' }),
    iconButton('keyboard', t('keys.title'), showHelp, '?'));
  if (hadFocus) choice.focus();
}

function drawBanners() {
  const banner = (/** @type {string} */ tone, /** @type {Problem} */ problem) =>
    h('div', { class: `banner ${tone}` }, icon('alert'), h('span', null, h('strong', null, problem.message), ' ', withCode(problem.hint)));
  app.dataset.connection = connection.status;
  fill(banners,
    connection.status === 'offline' && banner('warn', new Problem({ key: 'inbox.offline' })),
    connection.status === 'signed-out' && banner('danger', new Problem({ key: 'inbox.signed_out' })),
    model.problem && banner('warn', new Problem(model.problem)));
}

function bindKeys() {
  for (const [name, { keys, label }] of Object.entries(views)) bindKey({ keys, label, run: () => go(name) });
  const codes = Object.keys(languageNames);
  bindKey({ keys: 'Alt+L', label: 'keys.language', run: () => chooseLanguage(codes[(codes.indexOf(language()) + 1) % codes.length]) });
  bindKey({ keys: ['?', 'Alt+/'], label: 'keys.title', run: showHelp });
}

/**
 * @param {string} target
 * @param {{unasked: boolean}} options
 */
export function startShell(target, options) {
  const drawAll = () => [drawNav, drawFoot, drawBanners].forEach((draw) => draw());
  drawAll();
  document.body.prepend(app);
  bindKeys();
  languageChanged.on(drawAll);
  connection.changed.on(drawBanners);
  model.rowsChanged.on(([added]) => {
    count.textContent = model.rows.length > 0 ? String(model.rows.length) : '';
    if (added && current !== 'questions') toast(t('inbox.new_question', { origin: originName(added) }));
  });
  model.settingsChanged.on(() => {
    drawBanners();
    if (!main.querySelector('.reader')) useLanguage(model.settings.lang);
  });
  onMessage('show', (message) => (message.target || current !== 'questions') && go(message.target));
  onMessage('offer', (message) => current !== 'questions' && go(message.target, { unasked: true }));
  go(target, options);
}
