// Events that came while the store was unusable wait here, one file each, until it works again.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Event } from "../model/event.ts";
import { spoolDir } from "../base/paths.ts";
import { maskSecrets } from "../base/secrets.ts";

const MAX_SPOOLED = 2000;
const OUTPUT_TAIL = 8192;

export interface Spooled {
  host: string;
  event: Event;
  now: number;
}

/** Returns whether the event is now safe. */
export function spool(stateDir: string, entry: Spooled): boolean {
  const dir = spoolDir(stateDir);
  const file = join(dir, `${String(entry.now).padStart(15, "0")}-${process.pid}`);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    if (readdirSync(dir).length >= MAX_SPOOLED) return false;
    try {
      writeFileSync(file, JSON.stringify(entry, withoutSecrets), { mode: 0o600 });
      renameSync(file, `${file}.json`);
    } finally {
      rmSync(file, { force: true });
    }
    return true;
  } catch {
    return false;
  }
}

/** The names of the waiting events, oldest first. */
export function spooledNames(stateDir: string): string[] {
  try {
    return readdirSync(spoolDir(stateDir)).filter((name) => name.endsWith(".json")).sort();
  } catch {
    return [];
  }
}

/** Undefined when another hook has just taken it. */
export function readSpooled(stateDir: string, name: string): Spooled | undefined {
  try {
    return JSON.parse(readFileSync(join(spoolDir(stateDir), name), "utf8"));
  } catch {
    return undefined;
  }
}

export function removeSpooled(stateDir: string, name: string): void {
  rmSync(join(spoolDir(stateDir), name), { force: true });
  try {
    rmdirSync(spoolDir(stateDir));
  } catch {
    // More are waiting.
  }
}

function withoutSecrets(this: { kind?: string }, key: string, value: unknown): unknown {
  if (key === "input") return undefined;
  if (typeof value !== "string") return value;
  if (key === "output") return maskSecrets(value.slice(-OUTPUT_TAIL));
  return key === "command" || (key === "text" && this.kind === "prompt") ? maskSecrets(value) : value;
}
