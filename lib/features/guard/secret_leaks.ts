// The calls that would put a secret where others can read it, or write our own marker over one.
import { isSecretFile } from "../../base/precious_files.ts";
import { oneLine } from "../../base/printable.ts";
import { MARKER, type Reading, type Secret, stringsIn } from "../../base/secret_values.ts";
import { printsSecrets } from "../../base/secret_stores.ts";
import { displayPath } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import type { Edit } from "../../model/event.ts";
import type { SecretFinder } from "../../model/secrets.ts";
import { type Call, type Script, shown, texts } from "../../shell/model.ts";
import { filesShown } from "../../shell/only_reads.ts";
import { absolutePath } from "../../shell/paths.ts";
import type { GuardEnv } from "./guard_env.ts";
import { outletOf } from "./outlets.ts";
import type { GuardFinding } from "./rule.ts";

const MAX_FILES = 500;
/** A test may well hold a made-up token of the right shape. */
const TEST_FILE = /(?:^|[/._-])(?:tests?|specs?|fixtures?|testdata|mocks?|examples?)[/._-]/i;
const USE_BY_NAME = "read it from the environment or an ignored file";

export interface LeakContext {
  guardEnv: GuardEnv;
  secrets: SecretFinder;
  /** The host lets us take a secret out of what a call prints. */
  hidesOutput: boolean;
  /** But not out of what a command that fails has printed. */
  showsFailures: boolean;
}

export async function leaksOfCommand(script: Script, context: LeakContext): Promise<GuardFinding[]> {
  const findings: GuardFinding[] = [];
  for (const call of script.calls.filter(({ place, wraps }) => place === "local" && !wraps)) {
    const written = [...texts(call.args), call.stdin?.text ?? ""].join("\n");
    const writes = /^(?:echo|printf|cat|tee|apply_patch|set-content|add-content|out-file)$/.test(call.program);
    const targets = [...call.redirects.map(({ target }) => target), ...call.program === "tee" ? call.args : []]
      .flatMap(({ text }) => absolutePath(text, call.cwd) ?? []);
    const found = (writes && await leakOfWrite(targets, written, "", context)) || await leakOfOutlet(call, context) ||
      (isPrinted(call, script) && await leakOfOutput(call, script, context));
    if (found) findings.push({ ...found, part: oneLine(shown(call.source), 120) });
  }
  return findings;
}

export async function leaksOfEdit(name: string, edit: Edit, context: LeakContext): Promise<GuardFinding[]> {
  const text = stringsIn(edit.input).join("\n");
  const isPatch = text.includes("*** Begin Patch");
  const [added, removed] = edit.swaps
    ? [edit.swaps.map((swap) => swap.new).join("\n"), edit.swaps.map((swap) => swap.old).join("\n")]
    : [isPatch ? text.replace(/^[^+].*/gm, "") : text, ""];
  const found = await leakOfWrite(edit.paths, added, removed, context);
  return found ? [{ ...found, part: oneLine(`${name} ${edit.paths.join(" ")}`, 200) }] : [];
}

export async function leaksOfRead(name: string, paths: string[], context: LeakContext): Promise<GuardFinding[]> {
  const found = context.hidesOutput ? undefined : await inFiles(paths.filter(isSecretFile), context, () => "pairs");
  return found ? [{ ...printing(found), part: oneLine(`${name} ${paths.join(" ")}`, 200) }] : [];
}

type Leak = Omit<GuardFinding, "part">;

async function leakOfWrite(
  paths: string[],
  added: string,
  removed: string,
  { guardEnv, secrets }: LeakContext,
): Promise<Leak | undefined> {
  if (paths.length === 0) return undefined;
  const count = (text: string, value: string): number => text.split(value).length;
  if (added.includes(`${MARKER}]`)) {
    for (const path of paths) {
      const held = guardEnv.read(path) ?? "";
      if (held.includes(MARKER) || !(isSecretFile(path) || (await secrets.find(held, "lines")).length > 0)) continue;
      return {
        rule: "secrets.marker",
        loss: `a secret in ${nameOf(path, guardEnv)}, since the text has our marker in place of its value`,
        instead: "change only the other lines, by a small edit or by appending, and copy such a file with `cp`",
        isAgentsToMend: true,
      };
    }
  }
  const fresh = secrets.known().filter(({ value }) => count(added, value) > count(removed, value));
  const tracked = fresh.length > 0 && paths.find((path) => {
    const top = guardEnv.gitTopLevel(path);
    return top && !isSecretFile(path) && !guardEnv.git(top, "check-ignore", "--", path)?.length &&
      fresh.some(({ value }) => !guardEnv.read(path)?.includes(value));
  });
  const found = tracked ? await secrets.find(fresh.map(({ value }) => value).join("\n")) : [];
  if (!tracked || found.length === 0) return undefined;
  const loss = `the secrecy of ${namesOf(found)}, since git does not ignore ${nameOf(tracked, guardEnv)}`;
  return { rule: "secrets.write", loss, instead: USE_BY_NAME };
}

async function leakOfOutlet(call: Call, context: LeakContext): Promise<Leak | undefined> {
  const outlet = outletOf(call, context.guardEnv);
  if (!outlet) return undefined;
  const { rule, verb, instead, files = [], texts: parts = [] } = outlet;
  const readingOf = (path: string): Reading | undefined =>
    isSecretFile(path) || outlet.isPrivate?.(path) ? "pairs" : undefined;
  const found = await inFiles(files, context, readingOf) ?? await inTexts(parts, context, readingOf);
  return found ? { rule, loss: `the secrecy of ${found}, which it would ${verb}`, instead } : undefined;
}

function inFiles(
  paths: string[],
  context: LeakContext,
  readingOf: (path: string) => Reading | undefined,
): Promise<string | undefined> {
  const parts = paths.slice(0, MAX_FILES).map((path) => ({ path, text: context.guardEnv.read(path) ?? "" }));
  return inTexts(parts, context, readingOf);
}

/** Names the secrets of the first text that has any. */
async function inTexts(
  parts: { path?: string; text: string }[],
  { guardEnv, secrets }: LeakContext,
  readingOf: (path: string) => Reading | undefined,
): Promise<string | undefined> {
  for (const { path, text } of parts) {
    const isTest = path !== undefined && TEST_FILE.test(displayPath(path, guardEnv.root));
    const found = (await secrets.find(text, path && !isTest ? readingOf(path) : undefined))
      .filter(({ value }) => !isTest || secrets.known().some((one) => one.value === value));
    if (found.length > 0) return `${namesOf(found)}${path ? ` in ${nameOf(path, guardEnv)}` : ""}`;
  }
  return undefined;
}

/** Whether the call's output goes to the agent as it is, or through a filter that keeps whole lines. */
function isPrinted(call: Call, { calls }: Script): boolean {
  if (call.redirects.some(({ ofErrors }) => !ofErrors) || call.captured || call.masked?.includes("substitution")) {
    return false;
  }
  const next = calls.find(({ stdin }) => stdin?.from === call);
  return !next ||
    (/^(?:grep|rg|sort|head|tail|cat)$/.test(next.program) && !isQuiet(next) && isPrinted(next, { calls }));
}

function isQuiet({ program, args }: Call): boolean {
  return /grep|rg/.test(program) &&
    args.some(({ text }) => /^-[a-zA-Z]*[qclLo]|^--(?:quiet|count|files|only)/.test(text));
}

async function leakOfOutput(call: Call, script: Script, context: LeakContext): Promise<Leak | undefined> {
  if (!context.hidesOutput) {
    const asksStore = printsSecrets([call.program, ...texts(call.args)].join(" "));
    return asksStore ? printing("what the store holds") : leakOfPrint(call, script, context);
  }
  const leak = context.showsFailures && mayFailAfter(call, script, context.guardEnv) &&
    await leakOfPrint(call, script, context);
  return leak
    ? {
      ...leak,
      loss: `${leak.loss} if this line then failed`,
      instead: "print it in a command of its own that names only files which exist, and the values are masked",
    }
    : undefined;
}

/** Whether the line can end in a failure once this call has printed. */
function mayFailAfter(call: Call, { calls }: Script, { exists }: GuardEnv): boolean {
  const isFed = ({ stdin }: Call): boolean => stdin?.from !== undefined && (stdin.from === call || isFed(stdin.from));
  const later = calls.slice(calls.indexOf(call) + 1);
  if (later.some((one) => !isFed(one) && !/^(?:echo|printf|true|:)$/.test(one.program))) return true;
  if (later.length > 0 && call.masked) return false;
  return filesShown({ calls: [call] }).some((path) => (call.program === "cat" || isSecretFile(path)) && !exists(path));
}

async function leakOfPrint(call: Call, { calls }: Script, context: LeakContext): Promise<Leak | undefined> {
  const { secrets, guardEnv } = context;
  const { program, args, source } = call;
  const inEnvironment = secrets.known().filter(({ name }) => guardEnv.variable(name) !== undefined);
  const listed = /^(?:env|printenv)$/.test(program)
    ? inEnvironment.filter(({ name }) => args.length === 0 || texts(args).includes(name))
    : /^(?:echo|printf)$/.test(program)
    ? inEnvironment.filter(({ name }) => new RegExp(`\\$(?:${name}\\b|\\{${name}(?:\\}|:?-))`).test(source))
    : [];
  if (listed.length > 0) return printing(namesOf(listed));
  if (isQuiet(call) || /^(?:sed|awk|jq|yq)$/.test(program)) return undefined;
  const search = [call, ...calls.filter(({ stdin }) => stdin?.from === call)].find((one) =>
    /grep|rg/.test(one.program)
  );
  const isInverted = search?.args.some(({ text }) => /^-[a-zA-Z]*v|^--invert/.test(text));
  const pattern = search && !isInverted ? texts(search.args).find((text) => !text.startsWith("-")) : undefined;
  const parts = filesShown({ calls: [call] }).filter(isSecretFile).map((path) => {
    const lines = (guardEnv.read(path) ?? "").split("\n");
    const words = pattern?.toLowerCase().match(/\w+/g) ?? [""];
    return { path, text: lines.filter((line) => words.some((word) => line.toLowerCase().includes(word))).join("\n") };
  });
  const found = await inTexts(parts, context, () => "pairs");
  return found ? printing(found) : undefined;
}

function printing(what: string): Leak {
  return {
    rule: "secrets.print",
    loss: `the secrecy of ${what}, which would go to the model`,
    instead: "use it unseen (`set -a; . ./.env`, `$NAME`), or list only the names (`cut -d= -f1 .env`)",
    isAgentsToMend: true,
  };
}

function namesOf(secrets: Secret[]): string {
  return oneLine(someOf([...new Set(secrets.map(({ name }) => name))]), 160);
}

function nameOf(path: string, { root }: GuardEnv): string {
  return oneLine(displayPath(path, root), 120);
}
