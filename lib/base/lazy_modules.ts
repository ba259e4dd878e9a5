// Built-in modules that most events never load. Bun's compiler follows a literal `require`, and so can leave the rest
// of its runtime out; any `getBuiltinModule` that it keeps would prevent that. Deno has no `require`.

export function childProcessModule(): typeof import("node:child_process") {
  return typeof require === "function" ? require("node:child_process") : process.getBuiltinModule("node:child_process");
}

export function cryptoModule(): typeof import("node:crypto") {
  return typeof require === "function" ? require("node:crypto") : process.getBuiltinModule("node:crypto");
}

export function osModule(): typeof import("node:os") {
  return typeof require === "function" ? require("node:os") : process.getBuiltinModule("node:os");
}

export function ttyModule(): typeof import("node:tty") {
  return typeof require === "function" ? require("node:tty") : process.getBuiltinModule("node:tty");
}

export function utilModule(): typeof import("node:util") {
  return typeof require === "function" ? require("node:util") : process.getBuiltinModule("node:util");
}
