// The shapes that the daemon sends; views.go and settings.go make them.

/**
 * @typedef {{id: string, projectName: string, client: string, excerpt: string, at: number, agentWaiting: boolean,
 *   hasDraft?: boolean, autoReply?: boolean, status?: string, reply?: string}} Row
 * @typedef {{key?: string, label: string, description?: string}} Option
 * @typedef {{title?: string, predefined?: boolean, options: Option[]}} Group
 * @typedef {{id: string, project: string, folder: string, projectName: string, client: string, remote: boolean, source: string,
 *   summary: string, html: string, imageCount: number, groups: Group[], askedAt: string,
 *   hasTurns: boolean, hasIcon: boolean}} Question
 * @typedef {{name: string, path: string, size: number, width?: number, height?: number}} Attachment
 * @typedef {{text: string, selected: number[], attachments: Attachment[]}} Reply
 * @typedef {{status: string, at: string, from: string, answer: string, attachments: Attachment[], hasLogs: boolean}} Outcome
 * @typedef {{open: boolean, agentWaiting: boolean, agentMessage: string, handedOver: boolean,
 *   countdown: {text: string, at: string} | null, draft: Reply, outcome: Outcome | null, late: string[], successor: string}} State
 * @typedef {{id: string, label: string, text: string}} QuickReply
 * @typedef {Record<string, any> & {lang: string, ownKeys: string[], quickReplies: QuickReply[]}} Settings
 * @typedef {string | {key: string, args: Argument[] | null}} Argument
 * @typedef {{key?: string, args?: Argument[], message: string, hint?: string}} Failure
 * @typedef {{key: string, kind: string, default: string, choices?: string[], min?: number, max?: number, secret?: boolean,
 *   value: any, origin: {variable?: string, line?: number, project?: boolean}, problem?: Failure}} Field
 * @typedef {{project: string, signal: AbortSignal, onChange: (listener: () => void) => void}} SectionContext
 * @typedef {{group: string, title: string, scope?: string, mount: (element: HTMLElement, context: SectionContext) => unknown}} Section
 */

export {};
