import { lstatSync } from "node:fs";
import { type HostHealth, warn } from "../../lib/model/host_health.ts";

export const health: HostHealth = {
  sampleEvent: (conversation_id, cwd) => ({ conversation_id, workspace_roots: [cwd], hook_event_name: "sessionStart" }),
  obstacles: ({ registrations }) =>
    registrations.filter(({ path }) => lstatSync(path).isSymbolicLink()).map(({ path }) =>
      warn(
        "enabled",
        `${path} is a link, and users report that Cursor ignores those.`,
        "Replace the link with a copy of the file.",
      )
    ),
};
