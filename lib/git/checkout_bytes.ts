// The bytes that a committed file had on disk, which line endings and filters make differ from git's object.
import { memo, once } from "../base/memo.ts";
import type { Env } from "../base/paths.ts";
import { fieldsOf, ownFilters, runGit } from "./run_git.ts";

/** More might not fit on a command line. */
const NAMES_AT_ONCE = 100;
const CONVERSIONS: readonly string[] = ["filter", "ident", "working-tree-encoding"];
const LINE_ENDINGS: readonly string[] = ["text", "eol", "crlf"];

/** Undefined when git cannot give them: a filter left something out or is the repo's own, or the endings were mixed. */
export type CheckoutBytes = (name: string, id: string, object: Buffer) => Buffer | undefined;

/** `names` are those that it will be asked about, so that git is not started for each. */
export function checkoutBytes(top: string, names: readonly string[], env: Env): CheckoutBytes {
  const attributesOf = inBatches(names, (some) => readAttributes(top, some, env));
  const filters = once(() => ownFilters(top, env));
  const sizes = once(() => sizesInIndex(top, env));
  const endingOf = inBatches(names, (some) => endingsOnDisk(top, some, env));
  const autocrlf = /^(?:true|input)/.test(
    runGit(top, ["config", "--type=bool-or-str", "core.autocrlf"], env)?.toString() ?? "",
  );
  return (name, id, object) => {
    const has = (attribute: string): boolean => attributesOf(name)?.has(attribute) === true;
    const asGitWrites = (): Buffer | undefined => runGit(top, ["cat-file", "--filters", `--path=${name}`, id], env);
    if (has("filter") && filters().includes(attributesOf(name)!.get("filter")!)) return undefined;
    if (!autocrlf && ![...CONVERSIONS, ...LINE_ENDINGS].some(has)) return object;
    const inIndex = sizes().get(name);
    // Git writes a size of 0 for a file that it has not looked at.
    const size = inIndex?.id === id && inIndex.size > 0 ? inIndex.size : undefined;
    if (CONVERSIONS.some(has)) {
      const bytes = asGitWrites();
      return size === undefined || bytes?.length === size ? bytes : undefined;
    }

    // Git takes in either ending, and may itself write the other one.
    const withCrlf = Buffer.from(object.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
    if (size !== undefined) return [object, withCrlf].find(({ length }) => length === size);
    // The index has moved on. An edit seldom changes a file's endings.
    const ending = object.includes(0) ? undefined : endingOf(name);
    return ending === "crlf" ? withCrlf : ending === "lf" ? object : asGitWrites();
  };
}

function inBatches<T>(
  names: readonly string[],
  ask: (some: string[]) => Map<string, T>,
): (name: string) => T | undefined {
  const batchOf = new Map(names.map((name, at) => [name, at - at % NAMES_AT_ONCE]));
  const answers = memo((start: number) => ask(names.slice(start, start + NAMES_AT_ONCE)));
  return (name) => (batchOf.has(name) ? answers(batchOf.get(name)!) : ask([name])).get(name);
}

function readAttributes(top: string, names: readonly string[], env: Env): Map<string, Map<string, string>> {
  const fields = fieldsOf(runGit(top, ["check-attr", "-z", "--all", "--", ...names], env)) ?? [];
  const attributes = new Map<string, Map<string, string>>();
  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [name, attribute, value] = fields.slice(at, at + 3) as [string, string, string];
    if (value !== "unset") attributes.set(name, (attributes.get(name) ?? new Map()).set(attribute, value));
  }
  return attributes;
}

/** Git's index knows how large each file was on disk when it last looked. */
function sizesInIndex(top: string, env: Env): Map<string, { id: string; size: number }> {
  const text = runGit(top, ["ls-files", "-z", "--stage", "--debug"], env)?.toString() ?? "";
  const entries = text.matchAll(/\d{6} (\w+) 0\t([^\0]+)\0(?: {2}.*\n){4} {2}size: (\d+)/g);
  return new Map(Array.from(entries, ([, id, name, size]) => [name!, { id: id!, size: Number(size) }]));
}

/** Of the files that the index holds with LF. */
function endingsOnDisk(top: string, names: readonly string[], env: Env): Map<string, string> {
  const args = ["ls-files", "-z", "--eol", "--", ...names.map((name) => `:(literal)${name}`)];
  const entries = (runGit(top, args, env)?.toString() ?? "").matchAll(/(?:^|\0)i\/lf +w\/(\w+)[^\t]*\t([^\0]+)/g);
  return new Map(Array.from(entries, ([, ending, name]) => [name!, ending!]));
}
