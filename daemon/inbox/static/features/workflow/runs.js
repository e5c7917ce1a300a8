// What the command panel and the settings page both show of a run.
import { api, h, showError, subscribe, t } from '../../lib/index.js';
import { clock } from './clock.js';

/**
 * @typedef {object} Run
 * @property {string} id
 * @property {string} folder
 * @property {string} command
 * @property {string} started_at
 * @property {string} [ended_at]
 * @property {number} exit_code
 * @property {boolean} [stopped]
 * @property {string} [failure]
 * @property {boolean} [withheld]
 * @property {string} log_path
 */

/** @param {Run} run */
export function statusBadge(run) {
  const badge = (/** @type {string} */ tone, /** @type {string} */ text) => h('span', { class: `badge ${tone}` }, text);
  if (!run.ended_at) return badge('command-running', t('runner.running'));
  if (run.failure) return badge('danger', t('runner.failed', { cause: run.failure }));
  if (run.stopped) return badge('warn', t('runner.stopped'));
  const seconds = Math.round((Date.parse(run.ended_at) - Date.parse(run.started_at)) / 1000);
  return badge(run.exit_code === 0 ? 'ok' : 'danger', `${t('runner.exit_code', { code: run.exit_code })} · ${clock(seconds)}`);
}

/** @param {Run} run */
export function stopRun(run) {
  return api('POST', `/api/commands/${run.id}/stop`).catch(showError);
}

/**
 * A line for a command that is still going somewhere else.
 * @param {Run} run
 * @param {string} note
 */
export function runningLine(run, note) {
  return h('div', { class: 'command-status' },
    statusBadge(run),
    h('span', { class: 'mono command-name', title: run.command }, run.command),
    h('span', { class: 'muted command-name' }, note),
    h('span', { class: 'spacer' }),
    h('button', { class: 'button small', onclick: () => stopRun(run) }, t('runner.stop')));
}

/**
 * @param {HTMLElement} element
 * @param {import('../../lib/index.js').SectionContext} context
 */
export function mountRunning(element, { signal }) {
  subscribe('commands', '', (/** @type {Run[]} */ runs) => {
    const lines = runs.filter((run) => !run.ended_at).map((run) => runningLine(run, run.folder));
    element.replaceChildren(lines.length ? h('div', { class: 'stack' }, lines) : h('p', { class: 'muted' }, t('runner.none_running')));
  }, signal);
}
