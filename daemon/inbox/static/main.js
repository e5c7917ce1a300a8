import { recoverDrafts, saveDrafts } from './lib/draft.js';
import { Problem, useLanguage } from './lib/i18n.js';
import { connect, onMessage } from './lib/live.js';
import { redeem } from './lib/secret.js';
import { showError } from './lib/toast.js';
import { startAttention } from './views/attention.js';
import { startShell } from './views/shell.js';
import { startWindow } from './views/window.js';

const link = new URLSearchParams(location.hash.slice(1));
const code = link.get('code');
const launched = link.has('launched');

// A link pasted into an open window changes only the fragment.
addEventListener('hashchange', () => location.reload());
addEventListener('unhandledrejection', (event) => {
  if (event.reason instanceof Problem) showError(event.reason);
  if (event.reason instanceof Problem || event.reason?.name === 'AbortError') event.preventDefault();
});
onMessage('problem', ({ error }) => showError(new Problem(error)));
onMessage('moved', async ({ from, url }) => {
  // Through a tunnel, the new address would mean another machine.
  if (location.port !== String(from)) return;
  await saveDrafts();
  location.replace(`${url}&${location.hash.slice(1)}`);
});

await Promise.all([useLanguage(document.documentElement.lang), code && redeem(code).catch(() => {}), recoverDrafts()]);
connect(); // first, so that the greeting travels while the frame is drawn
history.replaceState(null, '', '/');
startWindow(launched);
startAttention();
startShell(link.get('show') ?? '', { unasked: launched });
