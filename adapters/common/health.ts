import { valueIn } from "../../lib/base/read_json.ts";
import { fail, type Finding, ok } from "../../lib/model/host_health.ts";

export function sampleSessionStart(session_id: string, cwd: string): object {
  return { session_id, cwd, hook_event_name: "SessionStart", source: "startup" };
}

/** Of `files`, the first that has `disableAllHooks` decides. */
export function hooksSwitchCheck(files: readonly string[]): Finding {
  const deciding = files.find((file) => valueIn(file, "disableAllHooks") !== undefined);
  return deciding && valueIn(deciding, "disableAllHooks") === true
    ? fail("enabled", `${deciding} sets disableAllHooks.`, `Remove "disableAllHooks" from ${deciding}.`)
    : ok("enabled", "No setting switches hooks off.");
}
