import { fingerprint } from "../base/fingerprint.ts";
import type { ConfigText } from "../model/session.ts";
import type { ConfigFile } from "./schema.ts";

type Filled<T> = { [K in keyof T]-?: NonNullable<T[K]> };
type Group<K extends keyof ConfigFile> = Filled<NonNullable<ConfigFile[K]>>;

export interface Config {
  report: Group<"report">;
  tests: Group<"tests">;
  guard: Group<"guard">;
  secrets: Group<"secrets">;
  footer: NonNullable<ConfigFile["footer"]>;
  notify: NonNullable<ConfigFile["notify"]>;
  checkpoints: Group<"checkpoints">;
  retention: Group<"retention">;
  machines: string[];
}

export interface LoadedConfig {
  config: Config;
  /** For each dotted key that is not at its default, the file or variable that set it. */
  sources: Record<string, string>;
  warnings: string[];
  /** The project's file, as it was applied. */
  project: ConfigText;
  /** The ways in which that file makes a gate weaker than the user has it. */
  narrowed: string[];
  /** Since when each path of the project has been locked, by a command or the config. Undefined when none is. */
  locks?: Record<string, number>;
  /** The user may have asked to keep things for longer than `config` says, so nothing may be pruned. */
  retentionInDoubt?: boolean;
}

export type ReportStyle = Config["report"]["style"];

/** What a scan goes by. */
export function checkpointSettings({ config, retentionInDoubt }: LoadedConfig): Config["checkpoints"] {
  return retentionInDoubt ? { ...config.checkpoints, maxStoreMB: Infinity } : config.checkpoints;
}

export function warningsFingerprint({ warnings }: LoadedConfig): string | undefined {
  return warnings.length > 0 ? fingerprint(warnings.join()) : undefined;
}

export function defaultConfig(): Config {
  return {
    report: { mode: "auto", style: "sections", card: "decisions" },
    tests: { mode: "auto", commands: [], ignore: ["**/*.md"] },
    guard: { mode: "block", writeRoots: [], disable: [], rules: [], wrappers: [], locks: [] },
    secrets: { mode: "mask", ignore: [] },
    footer: "auto",
    notify: "auto",
    checkpoints: { enabled: true, maxFileMB: 10, maxStoreMB: 500, days: 14 },
    retention: { days: 30, logDays: 365 },
    machines: [],
  };
}
