// Store format 1 had a folder of events that it had failed to store. The migration records them, and removes it.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { entriesIn } from "../base/disk.ts";
import { messageOf } from "../base/errors.ts";
import { type Env, spoolDir } from "../base/paths.ts";
import { type Event, markOf } from "../model/event.ts";
import { openStore, type Store } from "../store/store.ts";
import { inspectCall } from "./inspect_call.ts";
import { localFiles } from "./local_files.ts";
import { recordLines, type WaitingEvent } from "./record.ts";

export async function migrateWithSpool(dir: string, env: Env, internalErrors: Set<string>): Promise<Store> {
  const waiting: WaitingEvent[] = [];
  const unusable: string[] = [];
  for (const name of entriesIn(spoolDir(dir)).map(({ name }) => name).filter((name) => name.endsWith(".json")).sort()) {
    try {
      waiting.push(await readEvent(join(spoolDir(dir), name), env, internalErrors));
    } catch (error) {
      unusable.push(`The spool file ${name} held no usable event: ${messageOf(error)}.`);
    }
  }
  const store = openStore(dir, {
    afterMigration(migrated) {
      recordLines({ internalErrors }, migrated, waiting);
      for (const message of unusable) internalErrors.add(message);
    },
  });
  rmSync(spoolDir(dir), { recursive: true, force: true });
  return store;
}

async function readEvent(file: string, env: Env, internalErrors: Set<string>): Promise<WaitingEvent> {
  const { host, event, now }: { host: string; event: Event; now: number } = JSON.parse(readFileSync(file, "utf8"));
  if ("call" in event && event.call) {
    if (event.call.tool.kind === "other") event.call.tool.paths = [];
    event.call.mark = markOf(event.call.name, event.call.tool);
  }
  const files = localFiles(env);
  const root = files.projectRoot(event.cwd);
  const { footprint, plan } = event.kind === "tool-start" || event.kind === "tool-end"
    ? await inspectCall({ event, files, internalErrors }, root, (await files.config(root)).config)
    : {};
  const run = event.kind === "tool-start" ? plan : undefined;
  return {
    host,
    session: event.sessionId,
    root,
    occurrence: { event, at: now, delay: 0, deferred: true, footprint, run },
  };
}
