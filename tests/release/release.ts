// A release of this platform, and a server on loopback that can spoil it.
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { repoRoot } from "../../scripts/bun.ts";
import { pack } from "../../scripts/release/archive.ts";

export function scratchDir() {
  const dir = fs.mkdtempSync(join(tmpdir(), "handback-release-test-"));
  addEventListener("unload", () => fs.rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Runs the release task into `dir`, and returns the files by name. */
export function runRelease(dir, args) {
  execFileSync(process.execPath, ["task", "--quiet", "release", "--out", dir, ...args], { cwd: repoRoot });
  return Object.fromEntries(fs.readdirSync(dir).map((name) => [name, fs.readFileSync(join(dir, name))]));
}

export function sha256(bytes) {
  return createHash("sha256").update(bytes).digest("hex");
}

/** An archive with its sums, whose program is `content`. */
export function archiveOf(archive, program, content) {
  const [stage, out] = [scratchDir(), scratchDir()];
  fs.writeFileSync(join(stage, program), content, { mode: 0o755 });
  pack(stage, join(out, archive));
  const bytes = fs.readFileSync(join(out, archive));
  return { [archive]: bytes, SHA256SUMS: `${sha256(bytes)}  ${archive}\n` };
}

/** Serves `files`, which a test may change. */
export function serve(files) {
  const asked = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const name = new URL(request.url).pathname.slice(1);
    asked.push(name);
    const type = name.startsWith("install.") ? "text/plain" : "application/octet-stream";
    return files[name]
      ? new Response(files[name], { headers: { "content-type": type } })
      : new Response("", { status: 404 });
  });
  return { files, asked, url: `http://127.0.0.1:${server.addr.port}`, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** Not spawnSync: the server in this process must go on answering. */
export function run(program, args, { input = "", ...options }) {
  const child = spawn(program, args, options);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => output += chunk);
  child.stdin.on("error", () => {}).end(input);
  return new Promise((resolve, reject) =>
    child.on("error", reject).on("close", (status) => resolve({ status, output }))
  );
}

/** Everything under `dir`, to tell that nothing changed. */
export function snapshot(dir) {
  return Object.fromEntries(
    fs.readdirSync(dir, { recursive: true }).map((name) => {
      const stats = fs.lstatSync(join(dir, name));
      return [name, stats.isFile() ? [stats.ino, stats.size, stats.mtimeMs] : "not a file"];
    }),
  );
}
