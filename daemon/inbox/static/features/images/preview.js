import { h, openDialog, t } from '../../lib/index.js';

export const icons = {
  annotate: 'M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4',
  remove: 'M6 6l12 12M18 6L6 18',
  file: 'M6 3h8l5 5v13H6zM14 3v5h5',
  image: 'M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9h.01',
  capture: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0',
  attach: 'M20 11l-8.5 8.5a5 5 0 0 1-7-7L13 4a3.3 3.3 0 0 1 4.7 4.7l-8.5 8.5a1.7 1.7 0 0 1-2.4-2.4L15 6.5',
};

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
    type: 'button',
    class: 'button',
    onclick() {
      dialog.close();
      run();
    },
  }, t(label)));
  const dialog = openDialog({ title: name, class: 'images-preview' }, frame, h('div', { class: 'row' }, size, buttons));
  return dialog;
}
