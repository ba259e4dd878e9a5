// A small disk of a test's own, which it may fill.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { binary, findProgram } from "./sandbox.ts";

export const canMount = process.platform === "linux" &&
  spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", "/tmp"]).status === 0;

/** Mounts it on `dir`, in a mount namespace that `box.run` then enters. */
export async function ownDisk(box, dir = box.state) {
  mkdirSync(dir, { recursive: true });
  const script = 'mount -t tmpfs -o size=2m none "$0" && echo ready && read line';
  const keeper = spawn("unshare", ["-rm", "sh", "-c", script, dir]);
  await once(keeper.stdout, "data");
  const enter = ["-t", String(keeper.pid), "-U", "-m", "--preserve-credentials", `--wd=${box.project}`];
  const inside = (argv, options = {}) =>
    spawnSync(findProgram("nsenter"), [...enter, ...argv], { encoding: "utf8", maxBuffer: 1 << 28, ...options });
  box.run = (args, { input = "", env = {} } = {}) => inside([binary, ...args], { input, env: { ...box.env, ...env } });
  return { inside, [Symbol.asyncDispose]: () => (keeper.stdin.end(), once(keeper, "close")) };
}
