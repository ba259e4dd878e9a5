import { ansibleText } from "./ansible.ts";
import { shellOptions } from "./bash/builtins.ts";
import { mirrored } from "./cmd/walk.ts";
import { fannedOut } from "./fan_out.ts";
import { fishAsBash } from "./fish.ts";
import { type Call, type Dialect, LIMITS, programName, texts, UNKNOWN, type Word } from "./model.ts";
import { readOptions } from "./options.ts";
import { changeDir } from "./paths.ts";
import type { Start } from "./reader.ts";
import { cmdLine, powerShellInput } from "./windows_shells.ts";
import { type Wrapper, WRAPPERS } from "./wrapper_table.ts";

/** Something that a call starts: another call, or a text for a shell. */
export type Inner = { call: Call } | { text: string; dialect: Dialect; start: Omit<Start, "depth"> };

export const SHELLS: readonly string[] = ["sh", "bash", "zsh", "dash", "ksh", "ash", "fish"];
const CHOOSES_MACHINE = "-p -l -F -J -H --host --context -f --file --project-name --project --zone".split(" ");

/** What `call` starts. Sets `call.wraps` when that is all it does. */
export function innerOf(call: Call, extraWrappers: readonly string[]): Inner[] {
  if (call.program === "find") return findActions(call);
  const several = fannedOut(call);
  if (several) {
    return several.map((inner) =>
      typeof inner === "string"
        ? textRunBy({ ...call, masked: call.masked ?? `\`${call.program}\` runs it among others` }, inner)
        : { call: inner }
    );
  }
  const inner = SHELLS.includes(call.program)
    ? shellText(call)
    : call.program === "xargs"
    ? xargsCall(call)
    : windowsInner(call) ?? pythonModule(call) ?? ansibleTask(call) ??
      wrapped(call, extraWrappers.includes(call.program) ? [{}] : wrappersOf(call.program));
  if (inner) call.wraps = true;
  return inner ? [inner] : [];
}

/** The file that a shell call runs, with the words that become `$0`, `$1` and so on. */
export function scriptFileOf(call: Call): Word[] | undefined {
  if (call.wraps) return undefined;
  if (call.program === "source" || call.program === ".") return call.args;
  if (call.program === "pwsh" || call.program === "powershell") return powerShellInput(call).file;
  if (!SHELLS.includes(call.program)) return /[\\/]/.test(call.path) ? [{ text: call.path }, ...call.args] : undefined;
  const options = shellArguments(call);
  if (options.has("-n", "-c")) return undefined;
  return options.operands.length > 0 ? options.operands : call.stdin?.file && [call.stdin.file];
}

function windowsInner(call: Call): Inner | undefined {
  const { program, cwd, env, place, masked } = call;
  const copy = (program === "robocopy" || program === "xcopy") && mirrored(call);
  if (copy) return { call: copy };
  const isCmd = program === "cmd";
  const text = isCmd
    ? cmdLine(call)
    : program === "pwsh" || program === "powershell"
    ? powerShellInput(call).text
    : undefined;
  return text ? { text, dialect: isCmd ? "cmd" : "powershell", start: { cwd, env, place, masked } } : undefined;
}

/** `python -m alembic` runs alembic. */
function pythonModule(call: Call): Inner | undefined {
  if (!/^(?:python|pypy|py)[\d.]*$/.test(call.program)) return undefined;
  const at = call.args.findIndex(({ text }) => !/^-[BEIOPSbdqsu]+$/.test(text));
  return call.args[at]?.text === "-m" ? callOfWords(call, call.args.slice(at + 1)) : undefined;
}

function ansibleTask(call: Call): Inner | undefined {
  const text = ansibleText(call);
  const masked = call.masked ?? "`ansible` may run it on no host";
  return text === undefined
    ? undefined
    : textRunBy({ ...call, cwd: undefined, env: {}, place: "remote", machine: undefined, masked }, text);
}

function wrappersOf(program: string): readonly Wrapper[] {
  return Object.hasOwn(WRAPPERS, program) ? WRAPPERS[program]! : [];
}

function shellArguments(call: Call): ReturnType<typeof readOptions> {
  return readOptions(call.args.filter(({ text }) => !/^\+\w+$/.test(text)), "-o -O --rcfile --init-file", true);
}

function shellText(call: Call): Inner | undefined {
  const options = shellArguments(call);
  const [first, ...rest] = options.operands;
  const flags = {
    ...shellOptions(texts(call.args.slice(0, call.args.length - options.operands.length))),
    notBash: call.program !== "bash",
  };
  if (options.has("-n")) return undefined;
  const isFish = call.program === "fish";
  const asBash = (text: string): string => isFish && text.length <= LIMITS.characters ? fishAsBash(text) : text;
  if (options.has("-c") || (isFish && options.has("--command"))) {
    const positionals = isFish ? [{ text: "fish" }, ...rest] : rest;
    return first && textRunBy(call, asBash(first.text), { ...flags, positionals });
  }
  const fed = !first || first.text === "-" || options.has("-s") ? call.stdin?.text : undefined;
  return fed === undefined ? undefined : textRunBy(call, asBash(fed), { ...flags, stdin: undefined });
}

function textRunBy({ cwd, env, place, machine, stdin, masked }: Call, text: string, extra: Partial<Start> = {}): Inner {
  return { text, dialect: "bash", start: { cwd, env, place, machine, stdin, masked, ...extra } };
}

function callOfWords(outer: Call, [first, ...args]: Word[]): Inner | undefined {
  if (!first) return undefined;
  // `npx jest@29` runs jest.
  const program = programName(first.text.replace(/(?<=\w)@[\w.^~-]+$/, ""));
  return { call: { ...outer, program, path: first.text, args, redirects: [], wraps: false } };
}

function wrapped(call: Call, candidates: readonly Wrapper[]): Inner | undefined {
  for (const wrapper of candidates) {
    const inner = unwrap(call, wrapper);
    if (inner) return inner;
  }
  return undefined;
}

function unwrap(call: Call, wrapper: Wrapper): Inner | undefined {
  const { subcommand = "", valued = "", skip = 0, place } = wrapper;
  const inner: Call = { ...call, place: call.place === "remote" ? "remote" : place ?? call.place };
  const names = (list: string | undefined): string[] => list?.split(" ") ?? [];
  const steps = subcommand === "" ? [] : names(subcommand);
  let words = call.args;
  let text: Word | undefined;
  const address = steps[0] === "compose" || call.program.endsWith("-compose") ? [call.cwd ?? UNKNOWN] : [];

  // Flags may stand before each subcommand, and before each operand that is not yet the command.
  for (let step = 0; step <= steps.length + skip; step++) {
    const options = readOptions(words, [valued, wrapper.chdir, wrapper.text].join(" "), true);
    if (options.has(...names(wrapper.never))) return undefined;
    if (options.has(...names(wrapper.detach))) inner.masked ??= "it runs in the background";
    const dir = options.value(...names(wrapper.chdir));
    if (dir) inner.cwd = changeDir(inner.cwd, dir.text);
    text ??= options.value(...names(wrapper.text));
    words = options.operands;
    if (place) address.push(...texts(options.values(...CHOOSES_MACHINE)));
    if (step >= steps.length && step < steps.length + skip) address.push(words[0]?.text ?? "");
    if (step < steps.length && words[0]?.text !== steps[step]) return undefined;
    if (step < steps.length + skip) words = words.slice(1);
  }
  if (wrapper.programs && !names(wrapper.programs).includes(words[0]?.text ?? "")) return undefined;
  if (wrapper.commandAfter) {
    const dashes = call.args.findIndex((word) => names(wrapper.commandAfter).includes(word.text));
    words = dashes < 0 ? [] : call.args.slice(dashes + 1);
  }
  if (place) {
    // Each `run` starts a container of its own.
    const isNamed = skip > 0 && !steps.includes("run") && (call.place === "local" || call.machine);
    const machine = isNamed ? `${call.machine ?? ""}/${[call.program, ...address].join(" ")}` : undefined;
    Object.assign(inner, { cwd: undefined, env: {}, machine });
  }
  if (wrapper.losesStatus) inner.masked ??= `\`${call.program}\` does not pass its status on`;
  while (words[0] && (/^\w+=/.test(words[0].text) || words[0].text === "-")) {
    const [name, ...value] = words[0].text.split("=");
    inner.env = { ...inner.env, [name!]: value.join("=") };
    words = words.slice(1);
  }

  if (text) return textRunBy(inner, [text, ...wrapper.joins ? words : []].map((word) => word.text).join(" "));
  if (wrapper.onlyText) return undefined;
  if (!wrapper.joins) return callOfWords(inner, words);
  if (words.length > 0) return textRunBy(inner, texts(words).join(" "));
  return call.stdin?.text === undefined ? undefined : textRunBy(inner, call.stdin.text, { stdin: undefined });
}

function xargsCall(call: Call): Inner | undefined {
  const options = readOptions(
    call.args,
    "-I -J -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file",
    true,
  );
  const slot = options.value("-I", "-J", "--replace")?.text ?? (options.has("-i", "--replace") ? "{}" : undefined);
  const known = call.stdin?.text?.split(slot ? "\n" : /\s+/).filter(Boolean).map((text): Word => ({ text }));
  const items = known ?? [{ text: UNKNOWN, from: call.stdin?.from }];
  const words = slot ? options.operands.flatMap((word) => filled(word, slot, items)) : [...options.operands, ...items];
  const masked = call.masked ?? "`xargs` may run it on nothing, or not at all";
  return options.operands.length > 0 ? callOfWords({ ...call, stdin: undefined, masked }, words) : undefined;
}

function findActions(call: Call): Inner[] {
  const inner: Inner[] = [];
  const masked = call.masked ?? "`find` does not pass its status on";
  call.args.forEach(({ text }, index) => {
    if (!/^-(?:exec|ok)(?:dir)?$/.test(text)) return;
    const rest = call.args.slice(index + 1);
    const end = rest.findIndex((word) => word.text === ";" || word.text === "+");
    const words = rest.slice(0, end < 0 ? undefined : end).flatMap((word) =>
      filled(word, "{}", [{ text: UNKNOWN, from: call }])
    );
    const action = callOfWords({ ...call, stdin: undefined, masked }, words);
    if (action) inner.push(action);
  });
  return inner;
}

function filled(word: Word, slot: string, items: Word[]): Word[] {
  if (!word.text.includes(slot)) return [word];
  return items.map(({ text, from }) => ({ ...word, text: word.text.split(slot).join(text), from }));
}
