import type { Rule } from "../rule.ts";
import { answerRules } from "./answers.ts";
import { cloudRules } from "./cloud.ts";
import { clusterRules } from "./clusters.ts";
import { containerRules } from "./containers.ts";
import { databaseRules } from "./databases.ts";
import { diskRules } from "./disks.ts";
import { fileRules } from "./files.ts";
import { gitHistoryRules } from "./git_history.ts";
import { gitWorkRules } from "./git_work.ts";
import { hostingRules } from "./hosting.ts";
import { migrationRules } from "./migrations.ts";
import { namedResetRules } from "./named_resets.ts";
import { peerRules } from "./peers.ts";
import { selfRules } from "./self.ts";
import { sqlRules } from "./sql.ts";
import { syncRules } from "./syncs.ts";
import { systemRules } from "./system.ts";

/** Every built-in rule. For one call, the first that objects is the one that is reported. */
export const builtInRules: readonly Rule[] = [
  ...selfRules.slice(0, 1),
  ...answerRules,
  ...gitWorkRules,
  ...gitHistoryRules,
  ...peerRules,
  ...sqlRules,
  ...databaseRules,
  ...migrationRules,
  ...namedResetRules,
  ...containerRules,
  ...clusterRules,
  ...cloudRules,
  ...diskRules,
  ...syncRules,
  ...systemRules,
  ...hostingRules,
  ...fileRules,
  ...selfRules.slice(1),
];
