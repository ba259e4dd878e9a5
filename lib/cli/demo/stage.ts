import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Env } from "../../base/paths.ts";
import { runSync } from "../../base/run_sync.ts";
import type { Client } from "../client.ts";
import { localApp } from "../local.ts";

/** A temp folder that holds all that the demo touches: projects, config and state. */
export interface Stage {
  dir: string;
  /** Calls an operation on its record, as its user. */
  call: Client;
  env: Env;
  hasGit: boolean;
  /** Makes a project with `files`, committed on `branch` where git is installed. */
  project(name: string, branch: string, files: Record<string, string>): string;
  remove(): void;
}

export function setStage(): Stage {
  const dir = realpathSync.native(mkdtempSync(join(tmpdir(), "handback-demo-")));
  const state = join(dir, "state");
  const { PATH, SystemRoot } = process.env;
  const env = {
    PATH,
    SystemRoot,
    HOME: dir,
    USERPROFILE: dir,
    HANDBACK_STATE_DIR: state,
    XDG_CONFIG_HOME: join(dir, "config"),
  };
  writeFile(join(env.XDG_CONFIG_HOME, "handback", "config.jsonc"), JSON.stringify({ notify: "off" }));
  const git = (cwd: string, args: string[]): boolean =>
    runSync("git", args, { cwd, env, timeoutMs: 10_000 }).output !== undefined;
  return {
    dir,
    call: (operation, input) => operation.call(localApp(env), { env: {}, processes: () => [] }, input),
    env,
    hasGit: git(dir, ["--version"]),
    project(name, branch, files) {
      const root = join(dir, name);
      for (const [path, content] of Object.entries(files)) writeFile(join(root, path), content);
      const identity = ["-c", "user.name=Demo", "-c", "user.email=demo@example.com"];
      for (const args of [["init", "-b", branch], ["add", "-A"], [...identity, "commit", "-m", "Start"]]) {
        git(root, args);
      }
      return root;
    },
    remove: () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 }),
  };
}

export function writeFile(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
