import { basename } from "node:path";
import { type Call, isCertain, isKnown, texts, UNKNOWN, UNSET } from "../model.ts";
import { readOptions } from "../options.ts";
import { changeDir } from "../paths.ts";
import { doubtJump, doubtPositionals, doubtVariables, type Scope } from "./scope.ts";

/** Applies what a builtin does to its own shell. `unchecked`: the line goes on even if it fails. */
export function applyBuiltin(call: Call, scope: Scope, unchecked: boolean): void {
  const { shell } = scope;
  switch (call.program) {
    case "cd":
    case "pushd":
      return changeFolder(call, scope, unchecked);
    case "popd":
      shell.cwd = shell.previousDirs.pop();
      return;
    case "set":
      if (call.args[0] && /^(?:--$|[^-+])/.test(call.args[0].text)) doubtPositionals(shell);
      Object.assign(shell, shellOptions(texts(call.args)));
      return;
    case "shift":
      if (!call.args.every(isCertain)) doubtPositionals(shell);
      shell.positionals &&= shell.positionals.toSpliced(1, Number(call.args[0]?.text ?? 1) || 0);
      return;
    case "let":
      return doubtVariables(shell, call.source.match(/\w+/g)!);
    case "break":
    case "continue":
      if (!scope.inLoop) return;
      shell.left = call.program;
      if (call.args.length > 0) doubtJump(shell);
      return;
    case "getopts":
    case "printf":
      if (call.args[1] && (call.program === "getopts" || call.args[0]!.text === "-v")) {
        shell.variables.set(call.args[1].text, [{ text: UNKNOWN }]);
      }
      return;
    case "unset":
      for (const { text } of call.args) shell.variables.set(text, [{ text: UNSET }]);
      return;
    case "read":
    case "mapfile":
    case "readarray":
      for (const { text } of readOptions(call.args, "-d -n -N -p -u").operands) {
        shell.variables.set(text, [{ text: UNKNOWN, from: call.stdin?.from }]);
      }
      return;
    case "exit":
    case "exec":
    case "return":
      if (call.program === "exec" ? call.args.length > 0 : !/^[1-9]\d?$/.test(call.args[0]?.text ?? "")) {
        shell.mayHaveLeft = true;
      }
      // Outside a function, `return` is an error, and the script goes on.
      if (call.program === "return") shell.left = scope.hidden && "return";
      else if (call.program === "exit" || call.args.length > 0) shell.left = "exit";
      return;
    case "trap":
      if (replacesStatus(texts(call.args), scope)) shell.trapped = "a trap decides the status";
  }
}

/** Whether a trap's handler can turn a failure into status 0. `exit $?`, `exit $saved` and `exit 1` cannot. */
function replacesStatus([handler = "", ...signals]: string[], { shell }: Scope): boolean {
  if (!signals.some((signal) => /^(?:EXIT|ERR|0)$/i.test(signal))) return false;
  const defined = shell.functions.get(handler);
  const text = defined ? defined.source.slice(defined.node.pos, defined.node.end) : handler;
  const saved = /(\w+)="?\$\?/.exec(text)?.[1];
  return Array.from(text.matchAll(/\bexit\b[ "]*([^\s;"]*)/g)).some(({ 1: status, index }) =>
    status === "$?" ? index > 0 : !/^(?:[1-9]\d*)?$/.test(status!) && status!.replace(/[${}]/g, "") !== saved
  );
}

/** What the arguments of `set`, or of a shell as it starts, switch on or off. */
export function shellOptions(args: readonly string[]): { errexit?: boolean; pipefail?: boolean } {
  const options: { errexit?: boolean; pipefail?: boolean } = {};
  args.forEach((arg, index) => {
    if (!/^[-+][a-zA-Z]+$/.test(arg)) return;
    const named = arg.includes("o") ? args[index + 1] : undefined;
    if (arg.includes("e") || named === "errexit") options.errexit = arg.startsWith("-");
    if (named === "pipefail") options.pipefail = arg.startsWith("-");
  });
  return options;
}

function changeFolder(call: Call, { shell, reader: { shellEnv }, calls }: Scope, unchecked: boolean): void {
  const [target] = readOptions(call.args).operands;
  const home = call.place === "local" ? shellEnv.home : undefined;
  const dir = !target ? home : target.text === "-" ? shell.previousDirs.at(-1) : changeDir(shell.cwd, target.text);
  if (unchecked && dir && call.place === "local" && isKnown(dir) && !target?.glob && !shellEnv.exists(dir)) {
    const mayBeMade = calls.some((earlier) =>
      earlier.program !== "cd" && (earlier.program === "mktemp" || earlier.source.includes(basename(dir)))
    );
    // The cd fails, and what follows runs right here.
    if (!mayBeMade) return;
  }
  shell.previousDirs.push(shell.cwd);
  shell.cwd = dir;
}
