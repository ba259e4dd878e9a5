// Each host's plugin and marketplace. A plugin holds hook entries and no binary.
import { settings as claude } from "../adapters/claude/settings.ts";
import { settings as codex } from "../adapters/codex/settings.ts";
import { settings as gemini } from "../adapters/gemini/settings.ts";
import { wantedHooks } from "../install/wanted_hooks.ts";
import type { HostSettings } from "../lib/model/host_settings.ts";
import { repositoryUrl } from "../lib/base/repository.ts";
import { version } from "../lib/base/version.ts";

const name = "handback";
const description = "Runs handback's hooks: reports, test evidence, a command guard and a board of sessions. " +
  "Needs the handback binary on PATH.";

/** The text of each file, by its path from the repository's root. */
export function pluginFiles(): Record<string, string> {
  const manifest = { name, version, description };
  const credited = { ...manifest, author: { name }, homepage: repositoryUrl, repository: repositoryUrl };
  const documents = {
    ".claude-plugin/marketplace.json": {
      name,
      description,
      owner: { name },
      plugins: [{ name, description, source: "./install/plugins/claude" }],
    },
    "install/plugins/claude/.claude-plugin/plugin.json": credited,
    "install/plugins/claude/hooks/hooks.json": hooksOf(claude, "handback hook claude"),

    ".agents/plugins/marketplace.json": {
      name,
      plugins: [{ name, source: { source: "local", path: "./install/plugins/codex" } }],
    },
    // No version: Codex's trust covers a plugin's files, so every release would switch the hooks off.
    "install/plugins/codex/.codex-plugin/plugin.json": { ...credited, version: undefined },
    "install/plugins/codex/hooks/hooks.json": hooksOf(codex, "handback hook codex"),

    "install/plugins/gemini/gemini-extension.json": manifest,
    "install/plugins/gemini/hooks/hooks.json": hooksOf(gemini, `handback hook gemini${gemini.commandEnding}`),
  };
  return Object.fromEntries(
    Object.entries(documents).map(([path, document]) => [path, `${JSON.stringify(document, null, 2)}\n`]),
  );
}

function hooksOf(host: HostSettings, command: string): object {
  const groups = [...Map.groupBy(wantedHooks(host, (...flags) => [command, ...flags].join(" ")), ({ event }) => event)]
    .map(([event, hooks]) => [event, hooks.map(({ entry }) => ({ hooks: [entry] }))]);
  return { hooks: Object.fromEntries(groups) };
}
