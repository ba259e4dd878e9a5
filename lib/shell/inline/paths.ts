import { posix } from "node:path";
import { combined, foundBy } from "../equivalent.ts";
import { type Call, isKnown, type ShellEnv, UNKNOWN, UNSET, type Word } from "../model.ts";
import { absolutePath } from "../paths.ts";
import { listValue, textValue, type Value } from "./value.ts";

/** A call in the code. `name` is dotted, and starts with a dot for a method of `owner`. */
export interface Use {
  name: string;
  owner?: Value;
  args: Value[];
  /** `.close()` follows at once. */
  closed?: boolean;
  /** Where the code runs, with the snippet as its source. */
  here: Call;
  shellEnv: ShellEnv;
}

/** `restarts`: an absolute part drops all that came before it. */
export function joinedPaths(parts: readonly Value[], restarts: boolean): Word[] {
  const [first = textValue("."), ...rest] = parts;
  return rest.reduce(
    (left, { words }) => restarts && words[0]?.text.startsWith("/") ? words : combined(left, words, "/"),
    first.words,
  );
}

export function environmentValue(key: Value | undefined, { here, shellEnv }: Pick<Use, "here" | "shellEnv">): Value {
  const name = key?.words[0]?.text ?? UNKNOWN;
  if (Object.hasOwn(here.env, name)) return textValue(here.env[name]!);
  if (here.place !== "local" || !isKnown(name)) return textValue(UNKNOWN);
  if (name === "PWD") return textValue(here.cwd ?? UNKNOWN);
  return textValue(name === "HOME" || name === "USERPROFILE" ? shellEnv.home : shellEnv.variable(name) ?? UNSET);
}

export function parentOf({ words, isPath }: Value): Value {
  return {
    isPath,
    words: words.map((word) => isKnown(word.text) ? { ...word, text: posix.dirname(word.text) } : { text: UNKNOWN }),
  };
}

/** Patterns as words: a plain one as a glob, and a recursive one as what `find` would list. */
export function matches(patterns: readonly Word[], here: Call): Word[] {
  return patterns.map((word) => {
    const [root, name] = word.text.split("**/");
    if (name === undefined || name.includes("/") || !isKnown(word.text)) return { ...word, glob: true };
    return foundBy(here, root!.replace(/(?<=.)\/$/, "") || ".", "-name", name);
  });
}

/** What a function that builds paths returns. Undefined for any other. */
export function builtPath(use: Use): Value | undefined {
  const { name, owner, here, shellEnv } = use;
  const args = use.args.filter(({ key }) => !key);
  const subject = owner ?? args[0] ?? textValue(".");
  const { isPath } = subject;
  const home = here.place === "local" ? shellEnv.home : "/~";
  const temp = shellEnv.variable("TMPDIR") ?? "/tmp";
  const each = (change: (text: string) => string): Value => ({
    isPath,
    words: subject.words.map((word) => ({ ...word, text: change(word.text) })),
  });
  const expanded = (text: string): string => text.replace(/^~(?=\/|$)/, () => home);
  if (/^(?:pathlib\.)?(?:Pure|Posix)?Path$|^Pathname(?:\.new)?$/.test(name)) {
    return { words: joinedPaths(args, true), isPath: true };
  }
  if (/^(?:os\.path\.join|path\.resolve|resolve)$/.test(name)) return { words: joinedPaths(args, true) };
  if (/^(?:path\.|File\.)?join$|\.cat(?:file|dir)$/.test(name)) return { words: joinedPaths(args, false) };
  if (name === ".joinpath") return { words: joinedPaths([subject, ...args], true), isPath };
  if (/(?:Path|Dir)\.home$|\bhomedir$/.test(name)) return { ...textValue(home), isPath: name.includes("Path") };
  if (/(?:Path|process|Deno)\.cwd$|\bgetcwd$|^Dir\.pwd$/.test(name)) {
    return { ...textValue(here.cwd ?? UNKNOWN), isPath: name.includes("Path") };
  }
  if (/\b(?:tmpdir|gettempdir|sys_get_temp_dir)$/.test(name)) return textValue(temp);
  if (/^fs\..*mkdtemp|^mkdtempSync$/.test(name)) return each((text) => `${text}XXXXXX`);
  if (/\b(?:mk[ds]?temp|mktmpdir|\w*Temporary(?:File|Directory)|makeTemp\w+|tempdir|tempnam)$/.test(name)) {
    return textValue(`${temp}/tmp.XXXXXX`);
  }
  if (/\b(?:expanduser|expand_path)$/.test(name)) return each(expanded);
  if (/\b(?:abspath|realpath|realpathSync)$|^\.(?:resolve|absolute)$/.test(name)) {
    return each((text) => absolutePath(text, here.cwd) ?? text);
  }
  if (/^(?:str|String)$|\b(?:normpath|fspath)$|^\.(?:toString|to_s|as_posix|strip|trim)$/.test(name)) {
    return each(String);
  }
  if (/^(?:sorted|list|reversed|set|tuple)$|^\.(?:filter|sort|select)$/.test(name)) return subject;
  if (/\bdirname$/.test(name)) return parentOf(subject);
  if (name === ".with_name") return { words: joinedPaths([parentOf(subject), ...args], false), isPath };
  if (name === ".with_suffix") return each((text) => text.replace(/\.\w+$/, "") + (args[0]?.words[0]?.text ?? ""));
  if (/\bgetenv$|\b(?:environ|env|ENV)\.(?:get|fetch)$/.test(name)) {
    const value = environmentValue(args[0], use);
    return value.words[0]!.text === UNSET ? args[1] ?? value : value;
  }
  if (/^\.(?:r?glob|iterdir)$/.test(name)) {
    const pattern = combined([{ text: name === ".rglob" ? "**/" : "" }], args[0]?.words ?? [{ text: "*" }]);
    return { words: matches(combined(subject.words, pattern, "/"), here), isPath: true };
  }
  if (/\b(?:i?glob|globSync)$/.test(name)) return { words: matches(each(expanded).words, here) };
  if (name === "os.walk") {
    const entries = { words: [{ text: "*", glob: true }] };
    return listValue([
      listValue([{ words: combined(subject.words, [{ text: "/**", glob: true }]) }, entries, entries]),
    ]);
  }
  if (/\b(?:listdir|readdirSync)$/.test(name)) return { words: [{ text: "*", glob: true }] };
  if (/^shlex\.quote$|^JSON\.stringify$|^escapeshellarg$/.test(name)) return each((text) => `"${text}"`);
  if (name === "shlex.split" || (name === ".split" && args.length === 0)) {
    const items = (subject.words[0]?.text ?? "").split(/\s+/, 256).filter(Boolean).map(textValue);
    return { words: items.flatMap(({ words }) => words), items };
  }
  return name === ".format" ? filledIn(subject, args, /\{\w*\}/) : undefined;
}

/** A format string with its slots filled in order. */
export function filledIn(format: Value, args: readonly Value[], slot: RegExp): Value {
  const [first = "", ...rest] = (format.words[0]?.text ?? UNKNOWN).split(slot);
  const words = rest.reduce(
    (row, text, index) => combined(combined(row, args[index]?.words ?? [{ text: UNKNOWN }]), [{ text }]),
    [{ text: first }] as Word[],
  );
  return { words };
}
