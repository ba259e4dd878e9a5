import { fail, type HostHealth, ok } from "../../lib/model/host_health.ts";
import { sampleSessionStart } from "../common/health.ts";

export const health: HostHealth = {
  sampleEvent: sampleSessionStart,
  obstacles: ({ env }) => [
    /^(?:1|true)$/i.test(env.OPENCODE_PURE ?? "")
      ? fail("enabled", "With OPENCODE_PURE set, OpenCode loads no plugins.", "Unset OPENCODE_PURE.")
      : ok("enabled", "No variable switches plugins off."),
  ],
};
