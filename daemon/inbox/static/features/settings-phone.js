import { fill } from '../lib/dom.js';
import { hasMessage, Problem } from '../lib/i18n.js';
import { api, confirmAction, copyText, h, showError, subscribe, t, toast } from '../lib/index.js';

/**
 * @typedef {import('../lib/types.js').Failure} Failure
 * @typedef {{service: string, problem?: Failure}} PushReport
 * @typedef {{address?: string, url?: string, key_is_set: boolean, problem?: Failure, advice?: Failure[], push?: PushReport[]}} Overview
 */

/** @type {import('../lib/index.js').Section[]} */
export const sections = [
  { group: 'phone', title: 'remote.settings.phone', scope: 'global', mount: mountPhone },
  { group: 'phone', title: 'remote.settings.agents', scope: 'global', mount: mountAgents },
];

/** @param {Failure} failure @param {string} kind */
function notice(failure, kind) {
  const { message, hint } = new Problem(failure);
  // The usual hints name keys of config.yaml, which this page shows under labels.
  const hintHere = `${failure.key}.in_settings`;
  return h('div', { class: `notice ${kind}` }, h('div', null, h('strong', null, message), ' ', hasMessage(hintHere) ? t(hintHere) : hint));
}

/** @param {HTMLElement} element @param {{signal: AbortSignal}} context */
function mountPhone(element, { signal }) {
  const findings = h('div', { class: 'stack phone-findings', role: 'status' });
  const test = h('button', { class: 'button', disabled: true, onclick: () => sendTest(test) }, t('remote.settings.test'));
  subscribe('remote', '', (/** @type {Overview} */ { url, problem, advice = [], push = [] }) => {
    const linksDiscussed = advice.some((failure) => /\.(loopback|guessed)$/.test(failure.key ?? ''));
    fill(findings,
      problem && notice(problem, 'danger'),
      push.map((report) => (report.problem ? notice(report.problem, 'danger') : h('div', { class: 'notice ok' }, t('push.ready', report)))),
      url && !linksDiscussed && h('div', { class: 'notice ok' }, t('remote.settings.links', { url })),
      // Before anything is set up, what is missing is a guide and not a warning.
      advice.map((failure) => notice(failure, url || push.length > 0 ? 'warn' : '')));
    test.disabled = push.length === 0;
  }, signal);
  element.append(h('div', { class: 'stack' }, findings, h('div', { class: 'row' }, test)));
}

/** @param {HTMLButtonElement} button */
async function sendTest(button) {
  if (button.ariaDisabled === 'true') return;
  button.ariaDisabled = 'true';
  button.textContent = t('remote.settings.testing');
  try {
    for (const report of /** @type {PushReport[]} */ (await api('POST', '/api/remote/test'))) {
      if (report.problem) showError(new Problem(report.problem));
      else toast(t('push.test_sent', report));
    }
  } catch (error) {
    showError(error);
  }
  button.ariaDisabled = 'false';
  button.textContent = t('remote.settings.test');
}

/** @param {HTMLElement} element @param {{signal: AbortSignal}} context */
function mountAgents(element, { signal }) {
  const address = h('code', { class: 'mono' });
  const replace = h('button', { class: 'button danger', onclick: () => replaceKey().catch(showError) }, t('remote.settings.new_key'));
  const off = h('p', { class: 'muted' }, t('remote.settings.agents_off'));
  const on = h('div', { class: 'stack', hidden: true }, address, h('div', { class: 'row' },
    h('button', { class: 'button', onclick: () => copyText(address.textContent ?? '') }, t('remote.settings.copy_url')),
    h('button', { class: 'button', onclick: () => api('GET', '/api/remote/key').then(copyText, showError) }, t('remote.settings.copy_key')),
    replace));
  subscribe('remote', '', (/** @type {Overview} */ overview) => {
    address.textContent = `${overview.url}/mcp`;
    replace.hidden = overview.key_is_set;
    on.hidden = !overview.address;
    off.hidden = !on.hidden;
  }, signal);
  element.append(off, on);
}

async function replaceKey() {
  const question = { title: t('remote.settings.new_key_title'), body: t('remote.settings.new_key_body'), action: t('remote.settings.new_key'), danger: true };
  if (!await confirmAction(question)) return;
  await api('POST', '/api/remote/key');
  toast(t('remote.settings.new_key_done'));
}
