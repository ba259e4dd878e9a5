import { execFileSync } from "node:child_process";

/** Whether the git on PATH has a built-in file system monitor. On Linux only recent versions do. */
export function hasMonitor(): boolean {
  return execFileSync("git", ["version", "--build-options"], { encoding: "utf8" }).includes("fsmonitor--daemon");
}
