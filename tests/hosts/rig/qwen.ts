// Qwen Code.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../../support/sandbox.ts";
import { CHAT_MODEL, chatApi } from "./chat.ts";
import type { Host } from "./host.ts";
import { npmPackage } from "./npm_package.ts";

const SETTINGS = {
  security: { auth: { selectedType: "openai" } },
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  tools: { useRipgrep: false },
  // These make requests of their own, which would use up the script.
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
  ui: { enableFollowupSuggestions: false },
};

export const qwen: Host = {
  name: "qwen",
  command: () => [findProgram("node"), join(npmPackage("@qwen-code/qwen-code"), "cli-entry.js")],

  prepare(sandbox) {
    if (!existsSync(sandbox.path("../.qwen"))) {
      sandbox.write("../.qwen/settings.json", JSON.stringify(SETTINGS, null, 2));
    }
  },

  connect: (url) => ({
    args: [],
    env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "dummy", OPENAI_MODEL: CHAT_MODEL },
  }),
  permissions: ["--approval-mode=yolo"],
  mostPermissive: {},
  asking: { permissions: ["--approval-mode=default"], reply: (shell) => ({ shell }), dialog: /allow once/i },
  guardAsks: true,
  addDirFlag: "--include-directories",
  headless: (options, session) => [...options, ...(session ? ["--continue"] : [])],
  ready: /Type your message/,

  ...chatApi({
    shell: (command) => ({ name: "run_shell_command", input: { command, is_background: false } }),
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  }),
};
