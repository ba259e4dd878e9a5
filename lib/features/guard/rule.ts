import type { Call } from "../../shell/model.ts";
import type { GuardEnv } from "./guard_env.ts";

export interface Harm {
  /** What would be lost, as a noun phrase: "3 files with uncommitted changes: …". */
  loss: string;
  /** A safer route, as an instruction: "stash them first". */
  instead: string;
  /** For a write outside the project: the folder that the user could open to the session. */
  folder?: string;
  /** The user has nothing to decide, so the call is denied even where the host could ask them. */
  isAgentsToMend?: boolean;
}

export interface Context {
  guardEnv: GuardEnv;
  /** The calls that the line makes before this one. */
  earlier: readonly Call[];
  /** The whole command, or an edit's input. */
  text: string;
}

export interface Rule {
  /** `family.name`. Users disable a rule by it, so it never changes. */
  id: string;
  /** The programs that it is about, between spaces. `mkfs*` stands for all that start so. No other call pays for it. */
  programs: string;
  check(call: Call, context: Context): Harm | undefined;
  /** Bash lines that the tests judge, in the corpus's project. They are never run. */
  examples: { stop: string[]; pass: string[] };
  /** Its examples hold when another agent has changed `src/app.ts`. */
  needsPeer?: boolean;
}

export interface GuardFinding extends Harm {
  rule: string;
  /** The part of the command that does it. */
  part: string;
}
