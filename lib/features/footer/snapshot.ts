// A host's sandbox may keep `status` from opening the store, so the hook leaves the footer in a plain file.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeAtomically } from "../../base/atomic_write.ts";
import { sha256 } from "../../base/sha256.ts";
import type { Footer } from "./footer.ts";

export function writeSnapshot(stateDir: string, footer: Footer): void {
  const file = fileFor(stateDir, footer.session);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, JSON.stringify(footer), { mode: 0o600 });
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
  return join(stateDir, "status", `${sha256(session).slice(0, 32)}.json`);
}
