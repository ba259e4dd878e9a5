import { isTooOpen, MAX_OPEN, withoutPlainText } from "./bash/cost.ts";
import { walkBash } from "./bash/walk.ts";
import { walkCmd } from "./cmd/walk.ts";
import { snippetOf } from "./inline/interpreters.ts";
import { walkInline } from "./inline/walk.ts";
import { type Call, type Dialect, LIMITS, type Script, type ShellEnv, type Word } from "./model.ts";
import { walkPowerShell } from "./powershell/walk.ts";
import { LimitReached, type Reader, type Start } from "./reader.ts";
import { innerOf } from "./wrappers.ts";

/** Where a text runs that a call starts, such as a script file or a package script. */
export interface Origin {
  env?: Readonly<Record<string, string>>;
  /** `$0`, `$1` and so on. */
  positionals?: Word[];
  /** More programs that run their arguments as a command. */
  wrappers?: readonly string[];
}

/** Works out which programs a command line would run, and how. It runs nothing and never throws. */
export function parseCommand(
  text: string,
  dialect: Dialect,
  shellEnv: ShellEnv,
  cwd: string | undefined,
  origin: Origin = {},
): Script {
  const script: Script = { calls: [] };
  const most = origin.positionals ? LIMITS.fileCharacters : LIMITS.characters;
  const factor = origin.positionals ? LIMITS.fileFactor : 1;
  const [mostCalls, mostWords] = [LIMITS.calls * factor, LIMITS.words * factor];
  let budget = most * 4;
  let words = 0;

  const reader: Reader = {
    shellEnv,
    complain(problem) {
      script.problem ??= problem;
    },
    spend(source) {
      if (source.length > most || (budget -= source.length) < 0) {
        throw new LimitReached(`it is longer than ${most / 1024} KB`);
      }
    },
    read(source, inDialect, start) {
      const fits = (part: string): boolean => part.length <= most && !isTooOpen(part);
      const counted = inDialect !== "bash" || fits(source) ? source : withoutPlainText(source, fits);
      reader.spend(counted ?? source);
      if (counted === undefined) throw new LimitReached(`it nests more than ${MAX_OPEN} brackets or heredocs`);
      if (inDialect === "bash") walkBash(source, start, reader);
      else if (inDialect === "powershell") walkPowerShell(source, start, reader);
      else walkCmd(source, start, reader);
    },
    add(call, depth) {
      if (script.calls.length >= mostCalls) throw new LimitReached(`it runs more than ${mostCalls} commands`);
      if (depth > LIMITS.depth) throw new LimitReached(`it nests deeper than ${LIMITS.depth} levels`);
      if ((words += call.args.length + call.redirects.length) > mostWords) {
        throw new LimitReached(`it has more than ${mostWords} arguments`);
      }
      script.calls.push(call);
      let last: Call = call;
      for (const inner of innerOf(call, origin.wrappers ?? [])) {
        if ("call" in inner) last = reader.add(inner.call, depth + 1);
        else reader.read(inner.text, inner.dialect, { ...inner.start, depth: depth + 1 });
      }
      const snippet = call.wraps ? undefined : snippetOf(call);
      if (snippet) walkInline(snippet, call, reader, depth + 1);
      return last;
    },
  };

  const { env = {}, positionals } = origin;
  // Hosts run a line in the user's own shell. A script file names its own.
  const notBash = !positionals && !/bash[^/\\]*$/.test(shellEnv.variable("SHELL") || "bash");
  const start: Start = { cwd, env, place: "local", positionals, notBash, depth: 0 };
  try {
    reader.read(text, dialect, start);
  } catch (error) {
    // The only other way out of a parser is a stack that overflows.
    reader.complain(error instanceof LimitReached ? error.message : "it nests too deeply");
  }
  return script;
}
