// An ordinary tool event leaves the store shut, so an empty file tells it that the user has queued something there.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fingerprint } from "../base/fingerprint.ts";

export function isSteered(dir: string, host: string, session: string): boolean {
  return existsSync(fileOf(dir, host, session));
}

/** The caller holds the transaction in which the session's queue changes. */
export function setSteered(dir: string, host: string, session: string, steered: boolean): void {
  const file = fileOf(dir, host, session);
  if (!steered) return rmSync(file, { force: true });
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, "");
}

function fileOf(dir: string, host: string, session: string): string {
  return join(dir, "steered", fingerprint(`${host} ${session}`));
}
