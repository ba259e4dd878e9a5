import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

// On Windows, the tar of Git Bash may come first on PATH. It cannot write a zip, and takes `C:` for a host.
const isWindows: boolean = process.platform === "win32";
const TAR: string = isWindows ? join(process.env.SystemRoot!, "System32", "tar.exe") : "tar";

/** Packs what is in `dir` into a new .zip or .tar.gz. */
export function pack(dir: string, archive: string): void {
  const [program, ...flags] = !archive.endsWith(".zip") ? [TAR, "-czf"] : isWindows ? [TAR, "-acf"] : ["zip", "-qrX"];
  // COPYFILE_DISABLE keeps macOS from adding ._ files.
  const env = { ...process.env, COPYFILE_DISABLE: "1" };
  execFileSync(program!, [...flags, archive, ...readdirSync(dir).sort()], { cwd: dir, env });
}

export function unpackTar(archive: string, dir: string): void {
  execFileSync(TAR, ["-xzf", archive, "-C", dir]);
}
