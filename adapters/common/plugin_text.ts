import runner from "./plugin_runner.ts" with { type: "text" };

/** One file that starts `words`, made of the runner and `sources`. They may import only each other. */
export function pluginText(words: readonly string[], mark: string, ...sources: string[]): string {
  const start = runner.replace(`["handback", "hook", "HOST"]`, () => JSON.stringify(words));
  const parts = sources.map((source) => source.replace(/^import .* from "\..*\n/gm, ""));
  return [`// ${mark}\n${start}`, ...parts].join("\n").replace(/^export (?!default)/gm, "");
}
