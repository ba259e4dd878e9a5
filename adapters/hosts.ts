import type { HostHealth } from "../lib/model/host_health.ts";
import type { HostSettings } from "../lib/model/host_settings.ts";
import type { Adapter } from "../lib/model/adapter.ts";

interface Host {
  adapter(): Promise<{ adapter: Adapter }>;
  settings(): Promise<{ settings: HostSettings }>;
  health(): Promise<{ health: HostHealth }>;
}

/** Every host, by the name that commands use. A hook loads one adapter and no more. */
export const hosts: Record<string, Host> = {
  claude: {
    adapter: () => import("./claude/adapter.ts"),
    settings: () => import("./claude/settings.ts"),
    health: () => import("./claude/health.ts"),
  },
  codex: {
    adapter: () => import("./codex/adapter.ts"),
    settings: () => import("./codex/settings.ts"),
    health: () => import("./codex/health.ts"),
  },
  gemini: {
    adapter: () => import("./gemini/adapter.ts"),
    settings: () => import("./gemini/settings.ts"),
    health: () => import("./gemini/health.ts"),
  },
  cursor: {
    adapter: () => import("./cursor/adapter.ts"),
    settings: () => import("./cursor/settings.ts"),
    health: () => import("./cursor/health.ts"),
  },
};
