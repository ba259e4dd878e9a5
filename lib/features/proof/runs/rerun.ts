import { dirname, join } from "node:path";
import { type Call, isKnown, type Script, type ShellEnv } from "../../../shell/model.ts";
import { quoteWord } from "../../../shell/quote.ts";
import type { Run } from "./find_runs.ts";

/** Wrappers that lose the status of what they start, or may not start it. */
const LOSSY = /^(?:watch|script|setsid|xargs|find|nohup)$/;

/** The line that runs these tests again, with nothing around it that hides their status. */
export function rerunLine({ calls }: Script, runs: readonly (Run & { call: Call })[], shellEnv: ShellEnv): string {
  const steps: string[] = [];
  let cwd = calls[0]?.cwd;
  const moveTo = (dir: string | undefined): void => {
    if (dir === undefined || dir === cwd || !isKnown(dir)) return;
    steps.push(`cd ${quoteWord(dir)}`);
    cwd = dir;
  };
  for (const call of calls.slice(0, calls.indexOf(runs[0]!.call))) {
    if (call.place !== "local" || !["source", ".", "nvm"].includes(call.program)) continue;
    moveTo(call.cwd);
    steps.push(written(call));
  }
  for (const { call, hidden, lenient } of runs) {
    const outer = hidden ?? calls.find((other) => other.source === call.source && startsOrIs(other, call, calls)) ??
      call;
    moveTo(outer.cwd);
    const installed = hidden?.cwd && isInstalled(hidden.path, hidden.cwd, shellEnv);
    const line = written(
      installed ? { ...outer, path: "npx", args: [{ text: outer.path }, ...outer.args] } : outer,
      lenient,
    );
    const host = outer.place === "local"
      ? undefined
      : calls.slice(0, calls.indexOf(call)).findLast((other) => other.wraps && other.place === "local");
    const step = host
      ? written({ ...host, args: host.args.map((word) => word.text.includes(call.source) ? { text: line } : word) })
      : line;
    if (steps.at(-1) !== step) steps.push(step);
  }
  return steps.join(" && ");
}

/** A package script finds such a program on its PATH; the agent's shell does not. */
function isInstalled(name: string, dir: string, shellEnv: ShellEnv): boolean {
  return shellEnv.exists(join(dir, "node_modules", ".bin", name)) ||
    (dirname(dir) !== dir && isInstalled(name, dirname(dir), shellEnv));
}

function startsOrIs(outer: Call, call: Call, calls: readonly Call[]): boolean {
  return calls.slice(calls.indexOf(outer), calls.indexOf(call)).every((each) =>
    each.wraps && !LOSSY.test(each.program)
  );
}

function written({ env, path, args, source, dialect, wraps }: Call, without = ""): string {
  const dropped = [...without.split(" "), without.replace(/^--/, "-"), ...wraps ? ["-d", "--detach"] : []];
  const words = [
    ...Object.entries(env).filter(([name, value]) => isKnown(value) && !dropped.includes(`${name}=${value}`))
      .map(([name, value]) => `${name}=${quoteWord(value)}`),
    quoteWord(path),
    ...args.filter(({ text }) => text === "" || !dropped.includes(text)).map(({ text, glob }) =>
      glob ? text : quoteWord(text)
    ),
  ].join(" ");
  return isKnown(words) && dialect === "bash" ? words : source;
}
