// OpenCode.
import { join } from "node:path";
import { CHAT_MODEL, chatApi } from "./chat.ts";
import type { Host } from "./host.ts";
import { npmPackage } from "./npm_package.ts";

const MODEL = { tool_call: true, limit: { context: 200_000, output: 8_000 } };

export const opencode: Host = {
  name: "opencode",
  command: () => [join(npmPackage(`opencode-${process.platform}-${process.arch}`), "bin", "opencode")],
  prepare() {},

  connect: (url) => ({
    args: [],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        autoupdate: false,
        share: "disabled",
        model: `mock/${CHAT_MODEL}`,
        enabled_providers: ["mock"],
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "dummy" },
            // A model with GPT's name is given apply_patch.
            models: { [CHAT_MODEL]: MODEL, "gpt-5": MODEL },
          },
        },
        agent: {
          asking: { mode: "primary", permission: { bash: "ask", question: "allow" } },
          build: { permission: { external_directory: "allow" } },
        },
      }),
      OPENCODE_DISABLE_MODELS_FETCH: "true",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "true",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "true",
      npm_config_offline: "true",
    },
  }),
  permissions: ["--agent", "build"],
  mostPermissive: {},
  asking: { permissions: ["--agent", "asking"], reply: (shell) => ({ shell }), dialog: /Allow once/ },
  headless: (options, session) => ["run", "--auto", ...options, ...(session ? ["--session", session] : [])],
  ready: /Ask anything/,
  interrupt: ["Escape", "Escape"],

  ...chatApi({
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
    write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
    session: ({ headers }) => String(headers["x-session-affinity"]),
  }),
};

/** Each run has a private server here. By default all share one, which outlives them. */
export const opencode2: Host = {
  ...opencode,
  name: "opencode2",
  command: () => [join(npmPackage(`@opencode/cli-${process.platform}-${process.arch}`), "bin", "opencode")],
  connect: (url, sandbox) => ({ ...opencode.connect(url, sandbox), args: ["--standalone"] }),
  permissions: [],
  // It drops an Enter that comes before it knows its model.
  ready: /· scripted/,
  asking: {
    ...opencode.asking,
    permissions: [],
    env: { OPENCODE_CONFIG: join(import.meta.dirname!, "opencode_asking.json") },
  },

  ...chatApi({
    shell: (command) => ({ name: "shell", input: { command } }),
    write: (path, content) => ({ name: "write", input: { path, content } }),
    session: ({ headers }) => String(headers["x-session-affinity"]),
  }),
};
