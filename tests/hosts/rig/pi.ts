// pi. It needs Node 22 or Bun, and the project has Bun.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { bunBinary } from "../../../scripts/bun.ts";
import { CHAT_MODEL, chatApi } from "./chat.ts";
import type { Host } from "./host.ts";
import { npmPackage } from "./npm_package.ts";

export const pi: Host = {
  name: "pi",
  command: () => [bunBinary(), join(npmPackage("@earendil-works/pi-coding-agent"), "dist", "bundle", "cli.js")],

  prepare(sandbox) {
    const settings = { compaction: { keepRecentTokens: 100 } };
    sandbox.write("../.pi/agent/settings.json", JSON.stringify(settings));
    sandbox.write("../.pi/agent/trust.json", JSON.stringify({ [sandbox.project]: true }));
  },

  connect(url, sandbox) {
    // It takes the address only from a file, which a sandbox's agents share.
    const file = "../.pi/agent/models.json";
    const provider = `mock${new URL(url).port}`;
    const { providers = {} } = existsSync(sandbox.path(file)) ? JSON.parse(sandbox.read(file)) : {};
    const api = { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models: [{ id: CHAT_MODEL }] };
    sandbox.write(file, JSON.stringify({ providers: { ...providers, [provider]: api } }));
    return { args: ["--model", `${provider}/${CHAT_MODEL}`], env: { PI_OFFLINE: "1" } };
  },
  permissions: [],
  mostPermissive: {},
  asking: {
    permissions: ["--extension", join(import.meta.dirname!, "pi_asking.js")],
    reply: (shell) => ({ shell }),
    dialog: /→ Yes/,
  },
  guardAsks: true,
  headless: (options, session) => ["--print", ...options, ...(session ? ["--continue"] : [])],
  ready: /scripted/,

  ...chatApi({
    shell: (command) => ({ name: "bash", input: { command } }),
    write: (path, content) => ({ name: "write", input: { path, content } }),
  }),
};
