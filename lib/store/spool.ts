// Version 0.1 left an event in a file here when the store was unusable, as a newer format is to it.
import { readFileSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { entriesIn, statOf } from "../base/disk.ts";
import { spoolDir } from "../base/paths.ts";
import type { Event } from "../model/event.ts";

export interface Spooled {
  host: string;
  event: Event;
  now: number;
}

/** The waiting files, oldest first. */
export function spooledFiles(stateDir: string): string[] {
  return entriesIn(spoolDir(stateDir)).map(({ name }) => name).filter((name) => name.endsWith(".json")).sort()
    .map((name) => join(spoolDir(stateDir), name));
}

export function readSpooled(file: string): Spooled {
  if (!statOf(file)?.isFile()) throw new Error("it is not a regular file");
  return JSON.parse(readFileSync(file, "utf8"));
}

/** A file that could not be used is kept under another name. */
export function clearSpooled(file: string, wasUsed: boolean): void {
  try {
    if (wasUsed) rmSync(file);
    else renameSync(file, `${file}.bad`);
    rmdirSync(join(file, ".."));
  } catch {
    // Another hook got there first, or more are waiting.
  }
}
