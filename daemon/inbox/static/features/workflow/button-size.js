// The size of the quick replies' buttons. Width and height show only for a custom size.
import { api, showError } from '../../lib/index.js';
import { settingRow } from '../../views/setting.js';

const KEYS = ['button_size', 'custom_button_width', 'custom_button_height'];

/**
 * @param {HTMLElement} element
 * @param {import('../../lib/index.js').SectionContext} context
 */
export function mountButtonSize(element, { project, signal, onChange }) {
  /** @type {ReturnType<typeof settingRow>[]} */
  const rows = [];

  async function draw() {
    /** @type {{fields: import('../../lib/types.js').Field[]}} */
    const page = await api('GET', `/api/settings?${new URLSearchParams({ project })}`, undefined, signal);
    const fields = page.fields.filter((field) => KEYS.includes(field.key));
    fields.forEach((field, n) => {
      if (!rows[n]) element.append((rows[n] = settingRow(field, project)).element);
      rows[n].update(field);
      rows[n].element.hidden = n > 0 && fields[0].value !== 'custom';
    });
  }

  const load = () => draw().catch(showError);
  onChange(load);
  load();
}
