#!/usr/bin/env node
// A fake osascript. It runs the real script against a stand-in for Cocoa that accepts
// any call, and plays the steps in $HUMAN when the alert runs. That checks the script's
// logic and its talk with Go; it cannot check that Cocoa has the methods called.
/* global require, process */
const fs = require("node:fs");
const vm = require("node:vm");

const [languageFlag, language, scriptFlag, script, ...rest] = process.argv.slice(2);
if (`${languageFlag} ${language} ${scriptFlag}` !== "-l JavaScript -e" || rest.length) throw new Error("bad arguments");

const anything = (known = {}) =>
  new Proxy(() => {}, {
    get: (_, name) => (name in known ? known[name] : (known[name] = anything())),
    set: (_, name, value) => Reflect.set(known, name, name === "string" ? { js: value } : value),
    apply: () => anything(),
  });

let methods, reply, timer, aborted;
const controls = new Map();
const buttons = [];
const control = (title, _target, action) => {
  const cell = { cellSizeForBounds: () => ({ height: 17 }) };
  controls.set(title, anything({ action, cell, frame: { size: { width: 200 } } }));
  return controls.get(title);
};
const type = (text) => {
  reply.string = reply.string.js + text;
  methods["textDidChange:"].implementation();
};

function play() {
  for (const step of JSON.parse(process.env.HUMAN)) {
    if (step.type) type(step.type);
    if (step.click) {
      const clicked = controls.get(step.click);
      clicked.state = clicked.state === 0 ? "1" : 0;
      methods[clicked.action].implementation(clicked);
    }
    if (step.press) return String(1000 + buttons.findIndex((button) => button.title === step.press));
    if (step.key) return String(1000 + buttons.findIndex((b) => (b.keyEquivalentModifierMask ? "cmd+" : "") + b.keyEquivalent === step.key));
    if (step.timeUp && timer) methods[timer].implementation();
    if (aborted) break;
    if (step.crash) throw new Error(step.crash);
    if (step.wait) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  }
  return "-1001";
}

const alert = anything({
  addButtonWithTitle: (title) => buttons[buttons.push({ title }) - 1],
  get runModal() {
    return play();
  },
});
const cocoa = anything({
  NSAlert: { alloc: { init: alert } },
  NSApplication: {
    sharedApplication: anything({
      get abortModal() {
        return (aborted = true);
      },
    }),
  },
  NSTimer: { timerWithTimeIntervalTargetSelectorUserInfoRepeats: (_seconds, _target, action) => (timer = action) },
  NSButton: { checkboxWithTitleTargetAction: control, buttonWithTitleTargetAction: control },
  NSTextField: { wrappingLabelWithString: () => control("") },
  NSTextView: {
    get scrollableTextView() {
      const documentView = anything({
        setAccessibilityLabel: () => (reply = documentView),
        insertTextReplacementRange: (text) => type(text.js),
      });
      return anything({ documentView });
    },
  },
  NSScreen: { mainScreen: { visibleFrame: { size: { height: 800 } } } },
  NSString: { alloc: { initWithDataEncoding: (data) => ({ js: data }) } },
  NSFileHandle: {
    fileHandleWithStandardInput: { readDataToEndOfFile: fs.readFileSync(0, "utf8") },
    fileHandleWithStandardOutput: { writeData: (data) => fs.writeFileSync(1, data) },
  },
});

vm.runInNewContext(script, {
  $: new Proxy(cocoa, { apply: (_, __, [js]) => ({ js, dataUsingEncoding: () => js }) }),
  ObjC: { import() {}, registerSubclass: (subclass) => (methods = subclass.methods) },
});
