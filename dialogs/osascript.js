// The macOS dialog, run by `osascript -l JavaScript`. It reads a form as JSON on
// standard input, and writes a line of JSON after each edit and when it closes.
// The bridge calls a method that takes no arguments without parentheses, and may
// give a 64-bit integer as a string.
/* global ObjC, $ */

ObjC.import("Cocoa");

const WIDTH = 540;
const GAP = 10;
const SCROLLER = 16;
const REPLY_HEIGHT = 96;
const QUICK_ROW = 30;
const QUICK_ROWS = 2;
// The alert's icon, heading and buttons, with some air around the window.
const SURROUNDINGS = 360;

const UTF8 = 4;
const COMMAND_KEY = 1 << 20;
const FIRST_BUTTON = 1000;
const NO_DOCK_ICON = 1;
const FLOATING = 3;
const ON_EVERY_SPACE = (1 << 0) | (1 << 8);
const BEZEL_BORDER = 2;
const WORD_WRAP = 0;

/**
 * @typedef {{text: string, selected?: number[]}} Entry
 * @typedef {{label: string, text: string}} QuickReply
 * @typedef {{title: string, heading: string, text: string, note: string, icon: string, timeout: number,
 *   options?: string[], quickReplies?: QuickReply[], draft: Entry,
 *   labels: {reply: string, keys: string}, buttons: {label: string, action: string}[]}} Form
 * @typedef {{view: any, height: number}} Part
 */

/** @returns {Form} */
function readForm() {
  const data = $.NSFileHandle.fileHandleWithStandardInput.readDataToEndOfFile;
  return JSON.parse($.NSString.alloc.initWithDataEncoding(data, UTF8).js);
}

/** @type {string[]} */
let previous = [];

/**
 * Prints a report as form/report.go describes it.
 * @param {Entry} entry
 * @param {string} [action]
 */
function report({ text, selected }, action) {
  const now = Array.from(text);
  const shared = Math.min(previous.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shared && previous[head] === now[head]) head++;
  while (head + tail < shared && previous[previous.length - 1 - tail] === now[now.length - 1 - tail]) tail++;
  previous = now;
  const line = JSON.stringify({ head, tail, text: now.slice(head, now.length - tail).join(""), selected, action });
  $.NSFileHandle.fileHandleWithStandardOutput.writeData($(line + "\n").dataUsingEncoding(UTF8));
}

/**
 * Without an Edit menu, Cmd+V and its like do nothing. The menu is never shown.
 * @param {any} app
 */
function installEditKeys(app) {
  const edit = $.NSMenu.alloc.initWithTitle("Edit");
  const keys = { "undo:": "z", "redo:": "Z", "cut:": "x", "copy:": "c", "paste:": "v", "selectAll:": "a" };
  for (const [action, key] of Object.entries(keys)) edit.addItemWithTitleActionKeyEquivalent(action, action, key);
  const bar = $.NSMenu.alloc.init;
  bar.addItemWithTitleActionKeyEquivalent("Edit", "submenuAction:", "").submenu = edit;
  app.mainMenu = bar;
}

/**
 * @param {() => void} edited
 * @param {(index: number) => void} picked
 * @param {() => void} timeUp
 */
function newListener(edited, picked, timeUp) {
  const method = (/** @type {(sender: any) => void} */ implementation) => ({ types: ["void", ["id"]], implementation });
  ObjC.registerSubclass({
    name: "TraybridgeListener",
    superclass: "NSObject",
    methods: {
      "textDidChange:": method(edited),
      "ticked:": method(edited),
      "timeUp:": method(timeUp),
      "picked:": method((sender) => picked(Number(sender.tag))),
    },
  });
  return $.TraybridgeListener.alloc.init;
}

/**
 * @param {any} control
 * @param {number} width
 * @returns {number}
 */
function wrappedHeight(control, width) {
  return Math.ceil(control.cell.cellSizeForBounds($.NSMakeRect(0, 0, width, 1e6)).height);
}

/**
 * @param {string} text
 * @param {any} colour
 * @returns {Part}
 */
function label(text, colour) {
  const view = $.NSTextField.wrappingLabelWithString(text);
  view.textColor = colour;
  return { view, height: text ? wrappedHeight(view, WIDTH) : 0 };
}

/**
 * @param {string} text
 * @param {number} height
 * @returns {Part}
 */
function textBox(text, height) {
  const view = $.NSTextView.scrollableTextView;
  view.autohidesScrollers = true;
  const box = view.documentView;
  box.richText = false;
  box.string = text;
  box.font = $.NSFont.systemFontOfSize(13);
  box.textColor = $.NSColor.labelColor;
  return { view, height };
}

/**
 * @param {string} text
 * @returns {Part}
 */
function questionText(text) {
  // More than this fills any screen, and measuring it would delay the window.
  const sample = $.NSTextField.wrappingLabelWithString(text.slice(0, 16000));
  const part = textBox(text, wrappedHeight(sample, WIDTH - SCROLLER) + 4);
  part.view.drawsBackground = false;
  part.view.documentView.drawsBackground = false;
  part.view.documentView.editable = false;
  return part;
}

/**
 * @param {Form} form
 * @param {any} listener
 * @returns {Part}
 */
function replyBox(form, listener) {
  const part = textBox(form.draft.text, REPLY_HEIGHT);
  part.view.borderType = BEZEL_BORDER;
  const box = part.view.documentView;
  box.allowsUndo = true;
  box.textContainerInset = $.NSMakeSize(2, 5);
  // The agent must get --force and "quotes" as they were typed.
  box.automaticQuoteSubstitutionEnabled = false;
  box.automaticDashSubstitutionEnabled = false;
  box.automaticTextReplacementEnabled = false;
  box.automaticSpellingCorrectionEnabled = false;
  box.smartInsertDeleteEnabled = false;
  box.setAccessibilityLabel(form.labels.reply);
  box.delegate = listener;
  return part;
}

/**
 * Stacks parts from the top. Cocoa measures from the bottom.
 * @param {Part[]} parts
 * @param {number} width
 * @param {number} gap
 * @returns {Part}
 */
function column(parts, width, gap) {
  const shown = parts.filter((part) => part.height > 0);
  const height = Math.max(0, shown.reduce((sum, part) => sum + part.height + gap, -gap));
  const view = $.NSView.alloc.initWithFrame($.NSMakeRect(0, 0, width, height));
  let top = height;
  for (const part of shown) {
    part.view.frame = $.NSMakeRect(0, top - part.height, width, part.height);
    view.addSubview(part.view);
    top -= part.height + gap;
  }
  return { view, height };
}

/**
 * @param {Part} content
 * @param {number} most
 * @returns {Part}
 */
function scrolling(content, most) {
  if (content.height <= most) return content;
  const view = $.NSScrollView.alloc.initWithFrame($.NSMakeRect(0, 0, WIDTH, most));
  view.hasVerticalScroller = true;
  view.drawsBackground = false;
  view.documentView = content.view;
  content.view.scrollPoint($.NSMakePoint(0, content.height - most));
  return { view, height: most };
}

/**
 * @param {Form} form
 * @param {any} listener
 * @returns {Part[]}
 */
function checkBoxes(form, listener) {
  return (form.options ?? []).map((option, index) => {
    const view = $.NSButton.checkboxWithTitleTargetAction(option, listener, "ticked:");
    view.state = form.draft.selected?.includes(index) ? 1 : 0;
    view.usesSingleLineMode = false;
    view.lineBreakMode = WORD_WRAP;
    return { view, height: wrappedHeight(view, WIDTH - SCROLLER) };
  });
}

/**
 * @param {QuickReply[]} replies
 * @param {any} listener
 * @returns {Part}
 */
function quickReplyRows(replies, listener) {
  const width = WIDTH - SCROLLER;
  /** @type {Part[]} */
  const rows = [];
  let x = width;
  replies.forEach((reply, index) => {
    const button = $.NSButton.buttonWithTitleTargetAction(reply.label, listener, "picked:");
    button.tag = index;
    const wanted = Math.min(width, button.frame.size.width);
    if (x + wanted > width) {
      rows.push({ view: $.NSView.alloc.init, height: QUICK_ROW });
      x = 0;
    }
    button.frame = $.NSMakeRect(x, 0, wanted, QUICK_ROW);
    rows[rows.length - 1].view.addSubview(button);
    x += wanted + 4;
  });
  return scrolling(column(rows, width, 0), QUICK_ROWS * QUICK_ROW);
}

/**
 * @param {any} box
 * @param {string} text
 */
function append(box, text) {
  const typed = box.string.js;
  box.window.makeFirstResponder(box);
  box.insertTextReplacementRange($(/\S$/.test(typed) ? "\n" + text : text), $.NSMakeRange(typed.length, 0));
}

/**
 * @param {Form} form
 * @param {Part} content
 */
function newAlert(form, content) {
  const alert = $.NSAlert.alloc.init;
  alert.messageText = form.heading;
  alert.accessoryView = content.view;
  const icon = $.NSImage.alloc.initWithContentsOfFile(form.icon);
  if (!icon.isNil()) alert.icon = icon;
  form.buttons.forEach(({ label, action }, index) => {
    const button = alert.addButtonWithTitle(label);
    // Return alone starts a new line, so that a key meant for the editor sends nothing.
    button.keyEquivalent = index === 0 ? "\r" : action === "closed" ? "\x1b" : "";
    button.keyEquivalentModifierMask = index === 0 ? COMMAND_KEY : 0;
  });
  alert.window.title = form.title;
  // With no Dock icon, a window that slid behind the editor could not be found again.
  alert.window.level = FLOATING;
  alert.window.collectionBehavior = ON_EVERY_SPACE;
  return alert;
}

function main() {
  const form = readForm();
  const app = $.NSApplication.sharedApplication;
  app.setActivationPolicy(NO_DOCK_ICON);
  installEditKeys(app);

  const quickReplies = form.quickReplies ?? [];
  let untouched = true;
  let timedOut = false;
  const listener = newListener(
    () => {
      untouched = false;
      report(entry());
    },
    (index) => append(box, quickReplies[index].text),
    () => {
      timedOut = untouched;
      if (timedOut) void app.abortModal;
    },
  );
  const reply = replyBox(form, listener);
  const box = reply.view.documentView;
  const boxes = checkBoxes(form, listener);
  const entry = () => ({
    text: box.string.js,
    selected: boxes.flatMap(({ view }, index) => (Number(view.state) === 1 ? [index] : [])),
  });

  const text = questionText(form.text);
  const note = label(form.note, $.NSColor.linkColor);
  const below = [reply, quickReplyRows(quickReplies, listener), label(form.labels.keys, $.NSColor.secondaryLabelColor)];
  const options = column(boxes, WIDTH - SCROLLER, 6);
  const taken = [note, ...below].reduce((sum, part) => sum + part.height + GAP, SURROUNDINGS);
  const room = Math.max(120, $.NSScreen.mainScreen.visibleFrame.size.height - taken);
  text.height = Math.min(text.height, Math.max(room / 2, room - options.height));

  const alert = newAlert(form, column([text, note, scrolling(options, room - text.height), ...below], WIDTH, GAP));
  alert.window.initialFirstResponder = box;
  box.selectedRange = $.NSMakeRange(form.draft.text.length, 0);
  if (form.timeout > 0) {
    const timer = $.NSTimer.timerWithTimeIntervalTargetSelectorUserInfoRepeats(form.timeout, listener, "timeUp:", $(), false);
    $.NSRunLoop.currentRunLoop.addTimerForMode(timer, $.NSModalPanelRunLoopMode);
  }
  report(entry());
  app.activateIgnoringOtherApps(true);
  const pressed = form.buttons[Number(alert.runModal) - FIRST_BUTTON];
  // Any other ending is the system's doing: no action is reported, and nothing is approved.
  report(entry(), timedOut ? "timeout" : pressed?.action);
}

main();
