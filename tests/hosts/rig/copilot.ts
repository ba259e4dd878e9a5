// GitHub Copilot CLI. Offline, and with a provider of its own, it needs no account.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../../../scripts/bun.ts";
import { CHAT_MODEL, chatApi } from "./chat.ts";
import type { Host } from "./host.ts";
import { npmPackage } from "./npm_package.ts";

export const copilot: Host = {
  name: "copilot",
  command: () => [join(npmPackage(`@github/copilot-${process.platform}-${process.arch}`), "copilot")],

  prepare(sandbox) {
    const config = "../.copilot/config.json";
    if (!existsSync(sandbox.path(config))) sandbox.write(config, JSON.stringify({ trustedFolders: [sandbox.project] }));
  },

  connect: (url) => ({
    args: [],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: CHAT_MODEL,
      // It unpacks 235 MB at its first start.
      XDG_CACHE_HOME: join(repoRoot, "dist", "host-cache"),
    },
  }),
  permissions: ["--allow-all"],
  mostPermissive: {},
  asking: { permissions: [], reply: (shell) => ({ shell }), dialog: /Do you want to/ },
  guardAsks: true,
  addDirFlag: "--add-dir",
  interrupt: ["Escape", "Escape"],
  headless: (options, session) => [...options, "--silent", ...(session ? ["--continue"] : [])],
  ready: /\/ commands|\? help/,

  ...chatApi({
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
    write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
  }),
};
