// How much of the runners' output a line lets through, and what else in it may speak.
import type { OutputView } from "../../../model/run.ts";
import { type Call, isKnown, PIPED, texts } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";

type Passage = Pick<OutputView, "keeps" | "lines" | "hidesFailure" | "keepsFailed">;

const SOME: Passage = { keeps: "some" };
const NONE: Passage = { keeps: "some", hidesFailure: true };
/** A `grep` with one of these in its pattern looks for failures. */
const FAILURE_WORD = /fail|err|not ok|panic|assert|[✗✖✕×✘●❌]/i;
/** What `grep -v` may drop with no loss. */
const NOISE = /^(?:\^\$|\^\\?\?|\\?\[?no test files\\?\]?|(?:Experimental|Deprecation)Warning)$/;
const SILENT = /^(?:|cd|pushd|popd|set|export|unset|echo|printf|true|:|sleep|source|\.|exit)$/;
const PRINTS_FILES = /^(?:cat|tail|head|less|more|tac|sed|awk|[ef]?grep|rg|get-content|type)$/;
const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|go|rs|py|rb|java|kt|cs|php|exs?|swift|c|h|cpp|json|toml|ya?ml|mod)$/;
/** Loose on purpose: it is enough that a text could be, or complete, a runner's summary. */
const LIKE_A_SUMMARY =
  /\d (?:pass|fail|examples|tests?\b|runs)|\b(?:pass|fail)(?:ed)?:? +[\d%]|(?:^|\\n|["'])ok(?:\s|\\t)+\S|\bOK \(|BUILD SUCCESS|Result: PASS|tests' passed|\b1\.\.\d/m;

/** Settings that choose what starts the tests, and folders that are named for stand-ins. */
const REDIRECTS =
  /^(?:--script-shell|npm_config_script_shell|CARGO_TARGET_\w+_RUNNER)(?:=|$)|^SHELL=(?!\S*sh$)|^(?:PATH=|\.{0,2}\/)(?:\S*[/:._-])?(?:stub|fake|mock)s?\b|^PATH=\/tmp\//i;

export function viewOf(calls: readonly Call[], runners: readonly Call[]): Omit<OutputView, "runners"> {
  const carriers = new Set<Call>(runners);
  const passages = runners.map((runner) => passageOf(runner, calls, carriers));
  const others = calls.filter((call) => !carriers.has(call) && !call.wraps);
  const steps = others.filter(({ program }) => !SILENT.test(program)).map((call) => calls.indexOf(call));
  const last = calls.indexOf(runners.at(-1)!);
  const limits = passages.filter(({ keeps }) => keeps !== "all").map(({ lines = 0 }) => lines);
  const keeps = (["some", "start", "end"] as const).find((kind) => passages.some(({ keeps }) => keeps === kind));
  const timed = isTimed(calls);
  return {
    keeps: keeps ?? (timed ? "end" : "all"),
    lines: limits.length > 0 && !timed ? Math.min(...limits) : undefined,
    hidesFailure: passages.some(({ hidesFailure }) => hidesFailure) && !printsStatus(runners.at(-1)!, calls),
    keepsFailed: !timed && passages.every(({ keepsFailed }) => keepsFailed),
    statusLabel: statusLabelOf(runners.at(-1)!, calls),
    quotes: others.some(mayQuote),
    redirected: runners.some((runner) => isRedirected(runner, calls)),
    stepsBefore: steps.some((index) => index < last),
    stepsAfter: steps.some((index) => index > last),
  };
}

/** A run that is stopped from outside may end after any package. */
function isTimed(calls: readonly Call[]): boolean {
  return calls.some(({ program }) => /^g?timeout$/.test(program));
}

function printsStatus(runner: Call, calls: readonly Call[]): boolean {
  const later = calls.slice(calls.indexOf(runner) + 1);
  return later.some(({ source }) => /PIPESTATUS/i.test(source)) ||
    (!runner.masked?.startsWith(PIPED) &&
      later.some(({ source }) => /\$\?|^echo .*(?:fail|pass|\bok\b)/i.test(source)));
}

/** The `exit: ` of `npm test > log; echo "exit: $?"`. */
function statusLabelOf(runner: Call, calls: readonly Call[]): string | undefined {
  const next = calls[calls.indexOf(runner) + 1];
  const isNextStep = runner.masked === "a later command decides the status" && next?.redirects.length === 0;
  return isNextStep ? /^echo "?([a-z][\w =:-]{1,30})\$\?"?$/i.exec(next.source)?.[1] : undefined;
}

function isRedirected({ program, path, args, env }: Call, calls: readonly Call[]): boolean {
  const settings = [
    ...Object.entries(env).map((pair) => pair.join("=")),
    ...texts(args).filter((arg) => !/^[./]/.test(arg)),
  ];
  return [path, ...settings].some((word) => REDIRECTS.test(word)) ||
    calls.some((call) => call.program === "alias" && texts(call.args).some((arg) => arg.startsWith(`${program}=`)));
}

/** Follows a runner's output through pipes and a log file. Each call on its way is added to `carriers`. */
function passageOf(runner: Call, calls: readonly Call[], carriers: Set<Call>): Passage {
  // A log can be read by a later call.
  if (/background|substitution/.test(runner.masked ?? "")) return runner.redirects.length > 0 ? SOME : NONE;
  let passage: Passage = { keeps: "all" };
  for (let from = runner;;) {
    const at = calls.indexOf(from);
    const wrappers = calls.slice(0, at).filter(({ wraps, source }) => wraps && source === from.source);
    const files = [from, ...wrappers].flatMap(({ redirects }) => redirects);
    const [log] = files;
    if (log?.target.text.startsWith("/dev/") && files.length === 1) return NONE;
    if (log && (files.length > 1 || log.append)) return SOME;
    const next = calls.slice(at + 1).find((call) =>
      log
        ? PRINTS_FILES.test(call.program) && texts(call.args).includes(log.target.text)
        : call.stdin?.from === from || (call.stdin?.from !== undefined && isSibling(call.stdin.from, from, call, calls))
    );
    if (!next) return log ? SOME : passage;
    carriers.add(next);
    const filter: Passage = runner.program === "go" && keepsFail(next)
      ? { keeps: "end" }
      : filterOf(next, log?.target.text);
    passage = through(passage, filter);
    from = next;
  }
}

/** In `(a; b) | tail` the pipe is known to come from `b`, but it carries the output of `a` too. */
function isSibling(feeder: Call, call: Call, reader: Call, calls: readonly Call[]): boolean {
  return calls.indexOf(feeder) > calls.indexOf(call) && call.masked !== undefined && !reader.wraps &&
    !calls.some((other) => other.stdin?.from === call);
}

/** A Go run that fails closes with the line `FAIL`, so a `grep` for that word keeps its close. */
function keepsFail({ program, args }: Call): boolean {
  const [flag, pattern = "", more] = texts(args);
  return program === "grep" && flag === "-E" && more === undefined &&
    pattern.replace(/^\^?\(([^()]*)\)$/, "$1").split("|").some((word) => /^\^?FAIL$/.test(word)) &&
    !/[()[\\]/.test(pattern.replace(/^\^?\(|\)$/g, ""));
}

function through(first: Passage, second: Passage): Passage {
  if (first.keeps === "all") return second;
  // What comes after a `tail` spoils the count of its lines.
  if (first.keeps === "end" && (second.keeps === "end" || second.keeps === "all")) return { keeps: "end" };
  // The start of what a `tail` or a search for failures lets through still shows one.
  return first.hidesFailure || (second.hidesFailure && second.keeps !== "start") ? NONE : SOME;
}

function filterOf({ program, args }: Call, log: string | undefined): Passage {
  const words = texts(args).filter((word) => word !== log);
  if (program === "tee" || (program === "cat" && words.length === 0)) return { keeps: "all" };
  if (program === "tail" || program === "head") {
    const lines = words.length === 0 ? "10" : /^(?:-n ?|--lines[= ]|-)(\d+)$/.exec(words.join(" "))?.[1];
    const hidesFailure = program === "head";
    return lines
      ? { keeps: hidesFailure ? "start" : "end", lines: Number(lines), hidesFailure }
      : { ...SOME, hidesFailure };
  }
  if (program === "select-object" && /^-last \d+$/i.test(words.join(" "))) return { keeps: "end" };
  const dropsNoise = /^e?grep$/.test(program) && words.length === 2 && /^-E?vE?$/.test(words[0]!) &&
    words[1]!.split(/\\?\|/).every((pattern) => NOISE.test(pattern));
  if (dropsNoise) return { keeps: "all" };
  if (program === "wc") return NONE;
  if (!/^(?:[ef]?grep|rg|select-string|findstr)$/.test(program)) return SOME;
  const isInverted = words.some((word) => /^-[a-zA-Z]*v/.test(word));
  if (isInverted ? /fail/i.test(words.join(" ")) : !FAILURE_WORD.test(words.join(" "))) return NONE;
  const isPlain = words.length === 2 && /^-i?Ei?$/.test(words[0]!) && /^[\w |]+$/.test(words[1]!);
  return { ...SOME, keepsFailed: isPlain && words[1]!.split("|").some((word) => /^fail(?:ed)?$/.test(word)) };
}

/** Whether a call that is no runner could print what looks like a runner's summary. */
function mayQuote({ program, args, stdin, redirects, source }: Call): boolean {
  if (redirects.some(({ target }) => !target.text.startsWith("/dev/"))) return false;
  const text = `${texts(args).join(" ")}\n${stdin?.from ? "" : stdin?.text ?? ""}`;
  if (program !== "git" && LIKE_A_SUMMARY.test(text)) return true;
  if (/^(?:echo|printf|write-\w+)$/.test(program)) return !isKnown(text) && /\$(?!\?|\{PIPESTATUS)|`/.test(source);
  if (program === "gh") return args.some(({ text }) => text.startsWith("--log"));
  if (!PRINTS_FILES.test(program) || (program === "sed" && args.some(({ text }) => text.startsWith("-i")))) {
    return false;
  }
  const operands = texts(readOptions(args, /^(?:tail|head)$/.test(program) ? "-n -c" : "-A -B -C -m").operands);
  const files = [...operands.slice(/sed|awk|grep|rg/.test(program) ? 1 : 0), ...stdin?.file ? [stdin.file.text] : []];
  return files.some((file) => !SOURCE_FILE.test(file) && !file.endsWith("/"));
}
