// What an agent makes where git cannot see it: files on another machine, databases, containers, volumes and panes.
// Each is remembered as a fingerprint of its kind, its machine and its name.
import { posix } from "node:path";
import { fingerprint } from "../../base/fingerprint.ts";
import type { Making } from "../../model/guard.ts";
import { type Call, isKnown, type Script, type ShellEnv, texts, type Word } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { connectionOf, databaseFileOf, databasesCreatedBy } from "./connection.ts";
import { fileEffectsOf, isRemotePath } from "./file_effects.ts";
import type { Context } from "./rule.ts";

type Kind = "file" | "folder" | "database" | "machine" | "volume" | "pane";

const MAX_MARKS = 50;
const ENGINE = /^(?:docker|podman|nerdctl|finch)$/;
const SHARES_DATA = /^(?:-[a-z]*v|--volume|--mount|--privileged|--device|--replace)/;

/** What will be the agent's own once this line has succeeded, and what no longer is. */
export function makingOf({ calls }: Script, text: string, shellEnv: ShellEnv): Making | undefined {
  const made = calls.flatMap((call, at) => madeBy(call, calls.slice(Math.max(0, at - MAX_MARKS), at), text, shellEnv));
  const mixed = [...new Set(calls.flatMap(mixedBy))];
  return made.length + mixed.length > 0 ? { made: made.slice(0, MAX_MARKS), mixed } : undefined;
}

/** Whether the session, or an earlier step of the line, made `name` on the machine that `call` runs on. */
export function isOwn(kind: Kind, name: string | undefined, call: Call, { earlier, text, guardEnv }: Context): boolean {
  const [wanted] = mark(kind, machineOf(call), name);
  const line = wanted === undefined ? undefined : makingOf({ calls: [...earlier] }, text, guardEnv);
  return wanted !== undefined && !line?.mixed.includes(wanted) &&
    (line?.made.includes(wanted) || guardEnv.hasMade(wanted));
}

/** For a call on another machine or in a container. */
export function isOwnPath(word: Word, call: Call, context: Context): boolean {
  const path = remotePath(word, call);
  return isOwn("machine", "", call, context) || isOwn("file", path, call, context) ||
    (path !== undefined && withParents(path).some((dir) => isOwn("folder", dir, call, context)));
}

/** `name` is a database on the server that `call` talks to. By default it is the one that `call` opens. */
export function isOwnDatabase(call: Call, context: Context, name?: string): boolean {
  const file = databaseFileOf(call);
  if (file !== undefined) return call.place === "local" ? isOwn("file", file, call, context) : false;
  const { server, database, isLocal } = connectionOf(call);
  const asked = name ?? database;
  return (isLocal && call.place !== "local" && isOwn("machine", "", call, context)) ||
    (asked !== undefined && isOwn("database", `${server} ${asked.toLowerCase()}`, call, context));
}

/** Whether the line writes this file only after a test has shown that it is not there. */
export function isTestedAbsent({ text: name }: Word, call: Call, earlier: readonly Call[], line: string): boolean {
  return testFor(name, call, earlier, line)?.provesAbsent === true;
}

function testFor(
  name: string,
  call: Call,
  earlier: readonly Call[],
  line: string,
): { provesAbsent: boolean } | undefined {
  const test = earlier.findLast(({ program, args, machine }) =>
    /^(?:test|\[)$/.test(program) && machine === call.machine && args.some(({ text }) => text === name)
  );
  if (!test) return undefined;
  const [, negated] = /^(! )?-[efs] \S+(?: \])?$/.exec(texts(test.args).join(" ")) ?? [undefined, "other"];
  const start = line.indexOf(test.source);
  const end = start < 0 ? -1 : line.indexOf(call.source, start);
  const between = line.slice(start + test.source.length, Math.max(0, end));
  const isTurned = /!\s*$/.test(line.slice(Math.max(0, start - 4), Math.max(0, start)));
  const leadsTo = negated ? /^\s*&&[^;|\n]*$|^[\s;]*then\b(?![^]*\b(?:el(?:se|if)|fi)\b)/ : /^\s*\|\|\s*$/;
  return { provesAbsent: negated !== "other" && !isTurned && leadsTo.test(between) };
}

function madeBy(call: Call, earlier: readonly Call[], line: string, shellEnv: ShellEnv): string[] {
  const machine = machineOf(call);
  const file = call.place === "local" ? databaseFileOf(call) : undefined;
  if (file !== undefined) return shellEnv.exists(file) ? [] : mark("file", machine, file);
  // These fail when the name is taken, so the line's success shows that it was new.
  const created = call.masked ? [] : createdBy(call).flatMap(([kind, name, on = machine]) => mark(kind, on, name));
  if (call.place === "local") return [...created, ...call.program === "scp" && !call.masked ? uploadedBy(call) : []];
  // Whatever a file held before, it now holds only what the agent wrote.
  const written = fileEffectsOf(call).filter(({ kind, source, target }) =>
    kind === "replace" && !source && !(call.masked && testFor(target.text, call, earlier, line))
  );
  return [...created, ...written.flatMap(({ target }) => mark("file", machine, remotePath(target, call)))];
}

function createdBy(call: Call): [kind: Kind, name: string | undefined, machine?: string][] {
  const { program, args, place } = call;
  const options = readOptions(args, "--name -m --mode -s");
  const [verb, second, third] = texts(options.operands);
  if (program === "mkdir" && place !== "local" && !options.has("-p", "--parents")) {
    return options.operands.map((word) => ["folder", remotePath(word, call)]);
  }
  if (program === "git" && place !== "local" && verb === "clone") {
    const folder = readOptions(args, "-b --branch --depth -c -o --origin").operands[2];
    return [["folder", folder && remotePath(folder, call)]];
  }
  if (program === "tmux" && /^new(?:-s\w*)?$/.test(verb ?? "") && !options.has("-A")) {
    return [["pane", options.value("-s")?.text]];
  }
  if (!ENGINE.test(program)) {
    return databasesCreatedBy(call).map((name) => ["database", `${connectionOf(call).server} ${name.toLowerCase()}`]);
  }
  if (verb === "volume" && second === "create") return [["volume", third]];
  const name = options.value("--name")?.text;
  const isFresh = verb === "run" && name && !args.some(({ text }) => SHARES_DATA.test(text));
  return isFresh ? [["machine", "", `${machineOf(call)}/${program} ${name}`]] : [];
}

function uploadedBy({ args }: Call): string[] {
  const options = readOptions(args, "-i -P -o -F -J");
  const [, host, to] = /^([^/:]{2,}):(.*)$/s.exec(options.operands.at(-1)?.text ?? "") ?? [];
  if (to === undefined || options.has("-r")) return [];
  const machine = ["/ssh", ...texts(options.values("-P", "-F", "-J")), host].join(" ");
  return options.operands.slice(0, -1).flatMap(({ text, glob }) => {
    // A destination is taken for a file only when it ends as its source does.
    const isFile = posix.extname(to) !== "" && !to.endsWith("/") && posix.extname(to) === posix.extname(text);
    const path = posix.resolve("/~", to.replace(/^~(?:\/|$)/, ""), isFile ? "" : posix.basename(text));
    return glob || isRemotePath(text) ? [] : mark("file", machine, path);
  });
}

/** What is moved into the agent's file or folder may be anyone's. */
function mixedBy(call: Call): string[] {
  if (call.place === "local" || call.program !== "mv") return [];
  return fileEffectsOf(call).flatMap(({ source, target }) => {
    const path = source && remotePath(target, call);
    if (!path) return [];
    const files = [path, posix.join(path, posix.basename(source.text))];
    return [
      ...files.flatMap((one) => mark("file", machineOf(call), one)),
      ...withParents(path).flatMap((dir) => mark("folder", machineOf(call), dir)),
    ];
  });
}

function machineOf({ place, machine }: Call): string | undefined {
  return place === "local" ? "" : machine;
}

function remotePath({ text }: Word, { cwd }: Call): string | undefined {
  return text.startsWith("/") || cwd ? posix.resolve(cwd ?? "/", text) : undefined;
}

function withParents(path: string): string[] {
  return path === posix.dirname(path) ? [] : [path, ...withParents(posix.dirname(path))];
}

/** Empty for a thing whose machine or name we cannot know. */
function mark(kind: Kind, machine: string | undefined, name: string | undefined): string[] {
  const text = `${kind}\n${machine}\n${name}`;
  return machine !== undefined && name !== undefined && isKnown(text) ? [fingerprint(text)] : [];
}
