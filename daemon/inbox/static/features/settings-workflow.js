// The settings page's sections for quick replies, auto-replies, commands and backups.
import { mountBackups } from './workflow/backups.js';
import { mountButtonSize } from './workflow/button-size.js';
import { mountQuickReplyEditor } from './workflow/quick-editor.js';
import { mountRuleEditor } from './workflow/rule-editor.js';
import { mountRunning } from './workflow/runs.js';

/** @type {import('../lib/index.js').Section[]} */
export const sections = [
  { group: 'replies', title: 'quick.title', scope: 'both', mount: mountQuickReplyEditor },
  { group: 'replies', title: 'quick.buttons', scope: 'both', mount: mountButtonSize },
  { group: 'replies', title: 'autoreply.title', scope: 'global', mount: mountRuleEditor },
  { group: 'commands', title: 'runner.running_title', scope: 'global', mount: mountRunning },
  { group: 'backups', title: 'backup.title', scope: 'global', mount: mountBackups },
];
