import { h, openDialog, t } from '../../lib/index.js';

/**
 * Shows a picture large. A click on it switches to its real size and back.
 * @param {string} name
 * @param {string} url
 * @param {Array<{label: string, run(): unknown}>} actions each closes the preview first
 */
export function preview(name, url, actions) {
  const size = h('span', { class: 'muted spacer' });
  const image = h('img', { src: url, alt: name, onload: () => (size.textContent = `${image.naturalWidth} × ${image.naturalHeight}`) });
  const frame = h('div', { class: 'images-preview-frame', tabindex: 0, autofocus: true }, image);
  image.addEventListener('click', ({ offsetX, offsetY }) => {
    const [across, down] = [offsetX / image.width, offsetY / image.height];
    frame.classList.toggle('full');
    frame.scrollTo(across * image.width - frame.clientWidth / 2, down * image.height - frame.clientHeight / 2);
  });
  const buttons = actions.map(({ label, run }) => h('button', {
    class: 'button',
    onclick() {
      dialog.close();
      run();
    },
  }, t(label)));
  const dialog = openDialog({ title: name, class: 'images-preview' }, frame, h('div', { class: 'row' }, size, buttons));
  return dialog;
}
