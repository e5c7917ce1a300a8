import { api, confirmAction, formatBytes, h, showError, subscribe, t, toast } from '../lib/index.js';

export const sections = [{ group: 'images', title: 'images.temporary', scope: 'global', mount }];

/** @param {HTMLElement} element @param {{signal: AbortSignal}} context */
function mount(element, { signal }) {
  const usage = h('span', { class: 'spacer', role: 'status' });
  const buttons = [
    h('button', { class: 'button', onclick: () => clean(7) }, t('images.clean_old')),
    h('button', { class: 'button danger', onclick: cleanAll }, t('images.clean_all')),
  ];
  subscribe('images', '', ({ count, bytes }) => {
    usage.textContent = count > 0 ? t('images.usage', { n: count, size: formatBytes(bytes) }) : t('images.usage_none');
    for (const button of buttons) button.disabled = count === 0;
  }, signal);
  element.append(h('div', { class: 'row' }, usage, buttons));
}

async function cleanAll() {
  const action = t('images.clean_all');
  if (await confirmAction({ title: t('images.temporary'), body: t('images.clean_confirm'), action, danger: true })) await clean(0);
}

/** @param {number} days */
async function clean(days) {
  try {
    const { count, bytes, kept } = await api('POST', '/api/images/clean', { days });
    const deleted = count > 0 ? t('images.cleaned', { n: count, size: formatBytes(bytes) }) : t('images.cleaned_none');
    toast(kept > 0 ? `${deleted} ${t('images.kept', { n: kept })}` : deleted);
  } catch (error) {
    showError(error);
  }
}
