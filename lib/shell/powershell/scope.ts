import { type Call, UNKNOWN, UNSET, type Word } from "../model.ts";
import type { Reader, Start } from "../reader.ts";
import { windowsVariable } from "../windows_variables.ts";
import type { Argument } from "./parameters.ts";
import type { Statement } from "./syntax.ts";

/** The state of one PowerShell process. */
export interface Session {
  cwd: string | undefined;
  previousDirs: (string | undefined)[];
  env: Readonly<Record<string, string>>;
  variables: Map<string, Word[]>;
  /** Hash tables, as the arguments that splatting them gives. */
  tables: Map<string, Argument[]>;
  /** Functions by name, and script blocks by `$name`. */
  functions: Map<string, Statement[]>;
  /** The whole script. */
  text: string;
  /** The script's parameters that keep their value. A switch is on or off. */
  fixed: Map<string, string | boolean>;
  mayHaveLeft: boolean;
  steps: number;
}

export interface Scope {
  session: Session;
  reader: Reader;
  start: Start;
  depth: number;
  masked: string | undefined;
  /** The text of the command that is being walked. */
  source: string;
  /** What the running function or script was given. */
  args: readonly Argument[];
}

export function callHere({ session: { cwd, env }, start: { place }, source, masked }: Scope): Call {
  return { program: "", path: "", args: [], cwd, env, redirects: [], place, source, dialect: "powershell", masked };
}

export function variable(name: string, scope: Scope): Word[] {
  const { session, reader: { shellEnv }, start } = scope;
  const fromEnv = (key: string): string => windowsVariable(key, callHere(scope), shellEnv);
  if (name.startsWith("env:")) return [{ text: fromEnv(name.slice(4)) }];
  // These cannot be assigned: the attempt fails, and the line goes on with the real value.
  if (name === "home") return [{ text: start.place === "local" ? shellEnv.home : "/~" }];
  if (name === "null") return [];
  if (name === "true" || name === "false") return [{ text: name }];
  if (name === "pid" || name === "lastexitcode" || name === "?") return [{ text: "1", guess: true }];
  const own = session.variables.get(name);
  if (own) return own;
  if (name === "pwd") return [{ text: session.cwd ?? UNKNOWN }];
  if (name === "profile") return [{ text: `${shellEnv.home}/Documents/PowerShell/Microsoft.PowerShell_profile.ps1` }];
  if (name === "args") return scope.args.flatMap(({ words }) => words);
  return [{ text: /^(?:_|input|matches|myinvocation|pshome)$/.test(name) ? UNKNOWN : UNSET }];
}

/** Walks code that may or may not run. A variable or folder that it changes could be either afterwards. */
export function eitherWay<T>({ session }: Scope, walk: () => T): T {
  const { cwd } = session;
  const before = new Map(session.variables);
  session.steps += before.size >> 4;
  const result = walk();
  if (session.cwd !== cwd) session.cwd = undefined;
  for (const [name, words] of before) {
    const after = session.variables.get(name) ?? [];
    if (after !== words) session.variables.set(name, [...new Set([...words, ...after])].slice(0, 256));
  }
  return result;
}
