import type { Config } from "../../config/config.ts";
import type { Tool } from "../../model/event.ts";
import { oneLine } from "../../base/printable.ts";
import { isDisabled } from "./disabled.ts";
import { ASK_THE_USER, outsideHarm, ownFilesHarm } from "./file_harm.ts";
import type { GuardEnv } from "./guard_env.ts";
import type { GuardFinding } from "./rule.ts";

/** What an edit tool would write that is not the agent's to write. */
export function judgeEdit(
  name: string,
  tool: Extract<Tool, { kind: "edit" }>,
  guardEnv: GuardEnv,
  config: Config["guard"],
): GuardFinding[] {
  return tool.paths.flatMap((written): GuardFinding[] => {
    const target = { path: guardEnv.real(written) };
    const part = oneLine(`${name} ${written}`, 200);
    const own = tool.switchesHooksOff
      ? { loss: "every hook, handback's too", instead: ASK_THE_USER }
      : ownFilesHarm(target, false, guardEnv);
    if (own) return [{ rule: "self.files", part, ...own }];
    const outside = isDisabled("files.outside", config) ? undefined : outsideHarm(target, false, guardEnv);
    return outside ? [{ rule: "files.outside", part, ...outside }] : [];
  }).slice(0, 5);
}
