// The calls that are no commands: edits, and text that an agent sends on.
import { oneLine } from "../../base/printable.ts";
import type { Config } from "../../config/config.ts";
import type { Edit, Relay } from "../../model/event.ts";
import { isDisabled } from "./disabled.ts";
import { deletionHarm, gitDataHarm, outsideHarm, unreadFileHarm } from "./file_harm.ts";
import { GRANT_IN_TEXT } from "./grants.ts";
import type { GuardEnv } from "./guard_env.ts";
import { ownFilesHarm, SELF_GRANT } from "./own_files.ts";
import type { GuardFinding, Harm } from "./rule.ts";

const MAX_FINDINGS = 5;

/** An edit gets the verdict of the command that would do the same. */
export function judgeEdit(name: string, edit: Edit, guardEnv: GuardEnv, config: Config["guard"]): GuardFinding[] {
  const context = {
    guardEnv,
    earlier: [],
    get text(): string {
      return JSON.stringify(edit.input) ?? "";
    },
  };
  return edit.paths.flatMap((written): GuardFinding[] => {
    const target = { path: guardEnv.real(written) };
    const deletes = edit.deletes?.includes(written) === true;
    const checks: Record<string, () => Harm | undefined | false> = {
      "self.files": () => ownFilesHarm(target, deletes, context),
      "files.outside": () => outsideHarm(target, deletes, guardEnv),
      "files.delete": () => deletes && guardEnv.kind(written) !== "link" && deletionHarm(target, true, context),
      "files.overwrite": () =>
        gitDataHarm(target, guardEnv) ?? (edit.replaces?.includes(written) && unreadFileHarm(target, context)),
    };
    for (const [rule, check] of Object.entries(checks)) {
      const harm = !isDisabled(rule, config) && check();
      if (harm) return [{ rule, part: oneLine(`${name} ${written}`, 200), ...harm }];
    }
    return [];
  }).slice(0, MAX_FINDINGS);
}

export function judgeRelay(name: string, { text }: Relay): GuardFinding[] {
  // An agent may tell another which code the user was asked for. Only a message that begins with a grant would be one.
  return GRANT_IN_TEXT.exec(text.replace(/^[\s`]*(?:handback )?/i, ""))?.index === 0
    ? [{ rule: "self.indirect", part: oneLine(`${name} ${text}`, 120), ...SELF_GRANT }]
    : [];
}
