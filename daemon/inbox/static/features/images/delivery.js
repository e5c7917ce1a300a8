import { api, formatBytes, h, t } from '../../lib/index.js';

/** @import { Attacher } from './attacher.js' */
/** @import { Planned } from './tiles.js' */

const targets = [100, 80, 50, 30];

/**
 * The choice of how images go to the agent, and what comes of it.
 * @param {Attacher} attacher
 */
export function deliveryControl(attacher) {
  const { session } = attacher;
  const select = h('select', { class: 'input', 'aria-label': t('images.delivery'), title: t('images.delivery'), onchange: choose });
  const total = h('span', { class: 'muted', role: 'status' });
  const warning = h('span', { class: 'images-warning', role: 'status' });

  function choose() {
    const inline = session.question.remote ? session.settings['images.inline'] : select.value !== 'paths';
    const target = select.value === 'paths' ? session.settings['images.target_kb'] : Number(select.value);
    const saved = api('PUT', `${attacher.base}/delivery`, { inline, target_kb: target });
    session.holdSend(saved);
    saved.catch((error) => {
      showSettings();
      attacher.report(error);
    });
  }

  function showSettings() {
    const target = Number(session.settings['images.target_kb']);
    const sizes = [...new Set([...targets, target])].filter((size) => size > 0).sort((a, b) => b - a);
    select.replaceChildren(
      h('option', { value: '0' }, t('images.delivery_best')),
      ...sizes.map((size) => h('option', { value: String(size) }, t('images.delivery_target', { size }))),
      h('option', { value: 'paths', disabled: session.question.remote }, t('images.delivery_paths')));
    select.value = attacher.inline ? String(target) : 'paths';
  }

  /** @param {Planned[]} plans */
  function showPlans(plans) {
    const bytes = plans.reduce((sum, plan) => sum + plan.bytes, 0);
    const left = attacher.inline ? plans.filter((plan) => plan.bytes === 0).length : 0;
    total.textContent = bytes > 0 ? t('images.total', { size: formatBytes(bytes) }) : '';
    if (left > 0) warning.textContent = t('images.paths_only', { n: left });
    else warning.textContent = plans.some((plan) => plan.bytes > 0 && !plan.legible) ? t('images.hard_to_read') : '';
  }

  return { element: h('div', { class: 'images-delivery', hidden: true }, select, total, warning), showSettings, showPlans };
}
