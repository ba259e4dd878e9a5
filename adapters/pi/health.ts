import { join } from "node:path";
import { valueIn } from "../../lib/base/read_json.ts";
import { isWithin } from "../../lib/base/within.ts";
import { fail, type Finding, type HostHealth, type Site } from "../../lib/model/host_health.ts";
import { sampleSessionStart } from "../common/health.ts";
import { userDir } from "./paths.ts";

export const health: HostHealth = { sampleEvent: sampleSessionStart, obstacles: trustCheck };

/** Trust holds back only a project's extensions. The innermost decision counts. */
function trustCheck({ root, env, registrations }: Site): Finding[] {
  const [decision] = Object.entries(valueIn(join(userDir(env), "trust.json")) ?? {})
    .filter(([dir, trusted]) => typeof trusted === "boolean" && isWithin(root, dir))
    .sort(([a], [b]) => b.length - a.length);
  const isTrusted = decision?.[1] ?? valueIn(join(userDir(env), "settings.json"), "defaultProjectTrust") === "always";
  if (isTrusted || registrations.some(({ scope }) => scope === "user")) return [];
  return [
    fail("trust", `pi does not trust ${root}, and loads none of its extensions.`, "Open pi there and type /trust."),
  ];
}
