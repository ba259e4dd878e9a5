import type { ConfigFile } from "./schema.ts";

type Filled<T> = { [K in keyof T]-?: NonNullable<T[K]> };
type Group<K extends keyof ConfigFile> = Filled<NonNullable<ConfigFile[K]>>;

export interface Config {
  report: Group<"report">;
  tests: Group<"tests">;
  guard: Group<"guard">;
  footer: NonNullable<ConfigFile["footer"]>;
  notify: NonNullable<ConfigFile["notify"]>;
  checkpoints: Group<"checkpoints">;
  retention: Group<"retention">;
  machines: string[];
}

export type ReportStyle = Config["report"]["style"];

export function defaultConfig(): Config {
  return {
    report: { mode: "auto", style: "sections", card: "decisions" },
    tests: { mode: "auto", commands: [], ignore: ["**/*.md"] },
    guard: { mode: "block", writeRoots: [], disable: [], rules: [], wrappers: [] },
    footer: "auto",
    notify: "auto",
    checkpoints: { enabled: true, maxFileMB: 10, maxStoreMB: 500, days: 14 },
    retention: { days: 30, logDays: 365 },
    machines: [],
  };
}
