// A host's sandbox may keep `status` from opening the store, so the hook leaves the footer in a plain file.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Footer } from "./footer.ts";

export function writeSnapshot(stateDir: string, footer: Footer): void {
  const file = fileFor(stateDir, footer.session);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(footer), { mode: 0o600 });
  renameSync(`${file}.${process.pid}`, file);
}

export function readSnapshot(stateDir: string, session: string): Footer | undefined {
  try {
    return JSON.parse(readFileSync(fileFor(stateDir, session), "utf8"));
  } catch {
    return undefined;
  }
}

// A session's id is the host's text, and never a path.
function fileFor(stateDir: string, session: string): string {
  return join(stateDir, "status", `${createHash("sha256").update(session).digest("hex").slice(0, 32)}.json`);
}
