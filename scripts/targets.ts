import { existsSync } from "node:fs";
import { join } from "node:path";

export interface Target {
  /** As in `linux-arm64-musl`. */
  name: string;
  bunPackage: string;
  /** ".exe" or nothing. */
  suffix: string;
  /** It has no version in it, so that one address always gives the latest. */
  archive: string;
}

export const releaseTargets: readonly Target[] = [
  "linux-x64",
  "linux-arm64",
  "linux-x64-musl",
  "linux-arm64-musl",
  "darwin-x64",
  "darwin-arm64",
  "windows-x64",
].map(targetNamed);

export const ownTarget: Target = targetNamed(
  `${process.platform.replace("win32", "windows")}-${process.arch}${existsSync("/etc/alpine-release") ? "-musl" : ""}`,
);

export function targetNamed(name: string): Target {
  const isWindows = name.startsWith("windows");
  return {
    name,
    bunPackage: `@oven/bun-${name.replace("arm64", "aarch64")}`,
    suffix: isWindows ? ".exe" : "",
    archive: `handback-${name}.${isWindows ? "zip" : "tar.gz"}`,
  };
}

export function bunIn(packageDir: string, target: Target): string {
  return join(packageDir, "bin", `bun${target.suffix}`);
}
