// Everything that a feature needs.

export { api, apiBlob, blobURL, download, setSetting } from './api.js';
export { confirmAction, openDialog } from './dialog.js';
export { dialogIsOpen, fill, h } from './dom.js';
export { formatBytes } from './format.js';
export { language, Problem, t } from './i18n.js';
export { icon, iconButton } from './icons.js';
export { bindKey, isComposing, keyHint } from './keys.js';
export { subscribe } from './live.js';
export { copyText, showError, toast } from './toast.js';

/** @typedef {import('./session.js').Session} Session */
/** @typedef {import('./types.js').Question} Question */
/** @typedef {import('./types.js').Attachment} Attachment */
/** @typedef {import('./types.js').Section} Section */
/** @typedef {import('./types.js').SectionContext} SectionContext */
