import { isAmong } from "../../base/names.ts";
import type { Call } from "../../shell/model.ts";
import type { Options } from "../../shell/options.ts";
import { readGitCall } from "../../shell/git_call.ts";
import type { Context, Harm, Rule } from "./rule.ts";

/** The repo that a git call works in. Both paths are undefined when it is on another machine, or unknown. */
export interface Repo {
  top: string | undefined;
  dir: string | undefined;
  /** The lines of a git command that only reads. Undefined when git cannot tell. */
  ask(...args: string[]): string[] | undefined;
}

interface GitRule extends Pick<Rule, "id" | "examples" | "needsPeer"> {
  /** Between spaces. */
  subcommands: string;
  valued?: string;
  /** The harm is done on a server, so a clone in a temp folder is no excuse. */
  reachesOut?: boolean;
  check(options: Options, repo: Repo, context: Context, call: Call): Harm | undefined;
}

export function gitRule({ subcommands, valued, reachesOut, check, ...rest }: GitRule): Rule {
  return {
    ...rest,
    programs: "git",
    check(call, context) {
      const { subcommand, options, dir: written } = readGitCall(call);
      if (!isAmong(subcommand, subcommands)) return undefined;
      const { guardEnv } = context;
      const dir = call.place === "local" && written !== undefined ? guardEnv.real(written) : undefined;
      if (dir && !reachesOut && guardEnv.zone(dir) === "scratch") return undefined;
      const top = dir && guardEnv.repoAround(dir);
      return check(
        options(valued),
        { top, dir, ask: (...args) => top ? guardEnv.git(top, ...args) : undefined },
        context,
        call,
      );
    },
  };
}
