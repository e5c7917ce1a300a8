// The globals of `osascript -l JavaScript`, for the type checker.
declare const ObjC: any;
declare const $: any;
declare const Application: any;
