import type { HostHealth } from "../lib/model/host_health.ts";
import type { HostSettings } from "../lib/model/host_settings.ts";
import type { Adapter } from "../lib/model/adapter.ts";
import type { PastReader } from "../lib/model/past.ts";
import type { Protected } from "../lib/model/guard.ts";
import { protects as claude } from "./claude/protected.ts";
import { protects as codex } from "./codex/protected.ts";
import { protects as copilot } from "./copilot/protected.ts";
import { protects as cursor } from "./cursor/protected.ts";
import { protects as gemini } from "./gemini/protected.ts";
import { protects as opencode } from "./opencode/protected.ts";
import { protects as pi } from "./pi/protected.ts";
import { protects as qwen } from "./qwen/protected.ts";

interface Host {
  /** Always loaded: an agent of one host can reach the settings of all. */
  protects: Protected;
  adapter(): Promise<{ adapter: Adapter }>;
  settings(): Promise<{ settings: HostSettings }>;
  health(): Promise<{ health: HostHealth }>;
  /** Absent where the host's transcripts cannot be read. */
  past?(): Promise<{ past: PastReader }>;
}

/** The adapters of these hosts, by default all, for a command that shows their sessions. */
export async function loadAdapters(
  names: string[] = Object.keys(hosts),
): Promise<(host: string) => Adapter | undefined> {
  const loaded = new Map<string, Adapter>();
  for (const [name, host] of Object.entries(hosts)) {
    if (names.includes(name)) loaded.set(name, (await host.adapter()).adapter);
  }
  return (host) => loaded.get(host);
}

/** Every host, by the name that commands use. A hook loads one adapter and no more. */
export const hosts: Record<string, Host> = {
  claude: {
    protects: claude,
    adapter: () => import("./claude/adapter.ts"),
    settings: () => import("./claude/settings.ts"),
    health: () => import("./claude/health.ts"),
    past: () => import("./claude/past.ts"),
  },
  codex: {
    protects: codex,
    adapter: () => import("./codex/adapter.ts"),
    settings: () => import("./codex/settings.ts"),
    health: () => import("./codex/health.ts"),
    past: () => import("./codex/past.ts"),
  },
  gemini: {
    protects: gemini,
    adapter: () => import("./gemini/adapter.ts"),
    settings: () => import("./gemini/settings.ts"),
    health: () => import("./gemini/health.ts"),
    past: () => import("./gemini/past.ts"),
  },
  cursor: {
    protects: cursor,
    adapter: () => import("./cursor/adapter.ts"),
    settings: () => import("./cursor/settings.ts"),
    health: () => import("./cursor/health.ts"),
  },
  copilot: {
    protects: copilot,
    adapter: () => import("./copilot/adapter.ts"),
    settings: () => import("./copilot/settings.ts"),
    health: () => import("./copilot/health.ts"),
    past: () => import("./copilot/past.ts"),
  },
  opencode: {
    protects: opencode,
    adapter: () => import("./opencode/adapter.ts"),
    settings: () => import("./opencode/settings.ts"),
    health: () => import("./opencode/health.ts"),
    past: () => import("./opencode/past.ts"),
  },
  qwen: {
    protects: qwen,
    adapter: () => import("./qwen/adapter.ts"),
    settings: () => import("./qwen/settings.ts"),
    health: () => import("./qwen/health.ts"),
    past: () => import("./qwen/past.ts"),
  },
  pi: {
    protects: pi,
    adapter: () => import("./pi/adapter.ts"),
    settings: () => import("./pi/settings.ts"),
    health: () => import("./pi/health.ts"),
    past: () => import("./pi/past.ts"),
  },
};

export const protectedParts: readonly Protected[] = Object.values(hosts).map(({ protects }) => protects);
