import type { Rule } from "../rule.ts";
import { fileRules } from "./files.ts";
import { gitHistoryRules } from "./git_history.ts";
import { gitWorkRules } from "./git_work.ts";
import { selfRules } from "./self.ts";

/** Every built-in rule. For one call, the first that objects is the one that is reported. */
export const builtInRules: readonly Rule[] = [
  ...selfRules.slice(0, 1),
  ...gitWorkRules,
  ...gitHistoryRules,
  ...fileRules,
  ...selfRules.slice(1),
];
