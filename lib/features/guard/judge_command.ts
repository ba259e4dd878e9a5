import type { Config } from "../../config/config.ts";
import { resolveScripts } from "../../shell/resolve_scripts.ts";
import { type Call, type Script, shown, texts, UNSET } from "../../shell/model.ts";
import { messageOf } from "../../base/errors.ts";
import { memo } from "../../base/memo.ts";
import { isAmong } from "../../base/names.ts";
import { oneLine } from "../../base/printable.ts";
import { isDisabled } from "./disabled.ts";
import type { GuardEnv } from "./guard_env.ts";
import type { GuardFinding } from "./rule.ts";
import { builtInRules } from "./rules/all.ts";
import { customRule } from "./rules/custom.ts";
import { UNKNOWN_TARGET } from "./rules/files.ts";
import { unreadHarm, unreadScriptHarm } from "./unread.ts";

/** How far a name is followed: a package script that runs a make target that runs a shell script. */
const MAX_SCRIPT_DEPTH = 8;
const MAX_SCRIPT_CALLS = 30_000;
const MAX_FINDINGS = 5;
/** Of the calls before one, how many a rule looks back on. */
const MAX_EARLIER_CALLS = 50;

const UNREADABLE = "shell.unreadable";

const builtInFor = memo((program: string) => builtInRules.filter(({ programs }) => isAmong(program, programs)));

/** What running `text`, parsed as `script`, would destroy. It runs nothing. */
export function judgeCommand(
  text: string,
  script: Script,
  guardEnv: GuardEnv,
  config: Config["guard"],
  onError: (error: unknown) => void = () => {},
): GuardFinding[] {
  const custom = config.rules.map(customRule);
  const rulesFor = memo((program: string) =>
    [...builtInFor(program), ...custom.filter(({ programs }) => isAmong(program, programs))]
      .filter(({ id }) => !isDisabled(id, config))
  );
  const findings: GuardFinding[] = [];
  const earlier: Call[] = [];
  let budget = MAX_SCRIPT_CALLS;

  let unread: ReturnType<typeof unreadHarm>;
  const giveUp = (one: Script, problem: string, via: string): void =>
    void (unread ??= unreadScriptHarm(one, problem, via, guardEnv));

  /** `within` are the calls that led to this script. */
  function judge(one: Script, via: string | undefined, within: readonly Call[]): void {
    if (via && one.problem) giveUp(one, one.problem, via);
    if (via && within.length > MAX_SCRIPT_DEPTH) {
      return giveUp(one, `it lies more than ${MAX_SCRIPT_DEPTH} scripts deep`, via);
    }
    for (const call of one.calls) {
      if (findings.length >= MAX_FINDINGS) return;
      if (via && budget-- <= 0) return giveUp(one, `its scripts run more than ${MAX_SCRIPT_CALLS} commands`, via);
      const source = oneLine(shown(call.source), 120);
      const context = { guardEnv, earlier: earlier.slice(-MAX_EARLIER_CALLS), text };
      for (const { id, check } of rulesFor(call.program)) {
        // A script works out paths as it runs, which is no accident. A variable that nothing sets is one.
        if (id === UNKNOWN_TARGET && via && !call.args.some(({ text }) => text.startsWith(`${UNSET}/`))) continue;
        const harm = check(call, context);
        if (!harm) continue;
        const part = via ? `${source} (run by ${via})` : source;
        if (!findings.some((other) => other.part === part && other.loss === harm.loss)) {
          findings.push({ rule: id, part, ...harm });
        }
        break;
      }
      earlier.push(call);
      if (within.some((outer) => isSameCall(outer, call))) continue;
      for (const inner of resolveScripts(call, guardEnv, config.wrappers)) {
        judge(inner, via ?? source, [...within, call]);
      }
    }
  }

  let { problem } = script;
  try {
    judge(script, undefined, []);
  } catch (error) {
    onError(error);
    problem = `judging it failed (${oneLine(messageOf(error), 80)})`;
  }
  if (findings.length > 0 || isDisabled(UNREADABLE, config)) return findings;
  unread ??= problem ? unreadHarm(text, problem) : undefined;
  return unread ? [{ rule: UNREADABLE, ...unread }] : [];
}

function isSameCall(one: Call, other: Call): boolean {
  return one.path === other.path && one.cwd === other.cwd && texts(one.args).join() === texts(other.args).join();
}
