// Codex as it runs by default: every terminal on one background server.
import { execFileSync } from "node:child_process";
import type { Sandbox } from "../../support/sandbox.ts";
import { codex } from "./codex.ts";
import type { Host } from "./host.ts";

/** Codex starts the server unless its command line sets something, so `settings` go in its file. Disposal ends it. */
export function codexOnSharedServer(
  sandbox: Sandbox,
  ...settings: string[]
): Host & Disposable & { servers(): string[] } {
  const servers = () =>
    execFileSync("ps", ["-eo", "pid=,args="], { encoding: "utf8" }).split("\n")
      .filter((line) => line.includes(`${sandbox.home}/.codex/packages/`));
  return {
    ...codex,
    permissions: [],
    asking: { ...codex.asking, permissions: [] },
    connect(url) {
      const { args, env } = codex.connect(url);
      const lines = [...args.filter((arg) => arg !== "-c"), ...settings, sandbox.read("../.codex/config.toml")];
      sandbox.write("../.codex/config.toml", lines.join("\n"));
      return { args: [], env };
    },
    servers,
    [Symbol.dispose]: () => servers().forEach((line) => process.kill(parseInt(line), "SIGKILL")),
  };
}
