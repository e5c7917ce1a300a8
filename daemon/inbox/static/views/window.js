// The browser window itself: its focus, its size, and making way for a new one.

import { saveDrafts } from '../lib/draft.js';
import { notify, onMessage, whenOnline } from '../lib/live.js';

const firstSize = [1240, 780];
/** On Linux a size leaves out the window manager's title bar, which would end up off the screen. */
const titleBarRoom = 48;

const isAppWindow = () => matchMedia('(display-mode: standalone)').matches;

function reportFocus() {
  notify('focus', { focused: document.hasFocus() && !document.hidden });
}

/** Lets the daemon minimise a window that came up by itself; never a browser with the user's other tabs. */
export function stepAside() {
  if (isAppWindow()) notify('done');
}

function restoreSize() {
  const [width, height] = JSON.parse(localStorage.getItem('size') ?? 'null') ?? firstSize;
  resizeTo(Math.min(width, screen.availWidth), Math.min(height, screen.availHeight - titleBarRoom));
}

function rememberSize() {
  if (!document.hidden && outerWidth > 0) localStorage.setItem('size', JSON.stringify([outerWidth, outerHeight]));
}

/** @param {boolean} launched Whether the daemon has just opened this window. */
export function startWindow(launched) {
  whenOnline(reportFocus);
  addEventListener('focus', reportFocus);
  addEventListener('blur', reportFocus);
  document.addEventListener('visibilitychange', reportFocus);
  onMessage('offer', reportFocus);
  onMessage('show', () => {
    focus();
    reportFocus();
  });

  if (launched) sessionStorage.setItem('launched', 'yes');
  // A window that the user opened, perhaps on another machine, is not ours to close.
  onMessage('retire', () => sessionStorage.getItem('launched') && saveDrafts().then(() => close()));

  if (isAppWindow()) {
    if (launched) restoreSize();
    addEventListener('resize', rememberSize);
  }
}
