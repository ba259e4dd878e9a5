import { launcher } from "./launcher.ts";
import { childProcessModule } from "./lazy_modules.ts";
import { type Env, homeDir } from "./paths.ts";

/** Starts one of our own commands with `input` on its stdin, for work that no agent should wait for. */
export function startDetached(command: string, input: object, env: Env): void {
  const [program, ...args] = launcher(env, []);
  const child = childProcessModule().spawn(program!, [...args, command], {
    cwd: homeDir(env),
    env,
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  }).on("error", () => {});
  child.stdin?.on("error", () => {}).end(JSON.stringify(input));
  // Deno throws for a program that did not start.
  if (child.pid) child.unref();
}
