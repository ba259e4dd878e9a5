// Events that version 0.1 could not store, as happens to a hook of it that is still running during an upgrade.
import { basename } from "node:path";
import { hosts } from "../../adapters/hosts.ts";
import { messageOf } from "../base/errors.ts";
import { projectRoot } from "../base/project_root.ts";
import { loadConfig } from "../config/load.ts";
import { type Event, markOf } from "../model/event.ts";
import type { JournalLine } from "../store/journal.ts";
import { readValue, writeValue } from "../store/marks.ts";
import { findSession } from "../store/sessions.ts";
import { clearSpooled, readSpooled, spooledFiles } from "../store/spool.ts";
import { type Store, StoreError } from "../store/store.ts";
import type { HookContext } from "./context.ts";
import { inspectCall } from "./inspect_call.ts";
import { recordLines } from "./record.ts";

type Reader = Pick<HookContext, "env" | "internalErrors">;

/** A file that cannot be used is set aside, and the rest go on. */
export async function foldSpool(reader: Reader, store: Store): Promise<void> {
  for (const file of spooledFiles(store.dir)) {
    // Two hooks may be at this at once, and one may be killed before it removes the file.
    const mark = `chore ${basename(file)}`;
    try {
      const line = readValue(store, mark) === undefined ? await lineOf(reader, store, file) : undefined;
      store.transaction(() => {
        if (line && readValue(store, mark) === undefined) recordLines(reader, store, [line]);
        writeValue(store, mark, 1);
      });
      clearSpooled(file, true);
    } catch (error) {
      if (error instanceof StoreError) throw error;
      if (readValue(store, mark) !== undefined) continue;
      reader.internalErrors.add(`The spool file ${file} could not be used, and was set aside: ${messageOf(error)}.`);
      clearSpooled(file, false);
    }
  }
}

async function lineOf(reader: Reader, store: Store, file: string): Promise<JournalLine> {
  const { host, event: old, now } = readSpooled(file);
  if (!Object.hasOwn(hosts, host) || !Number.isFinite(now) || typeof old.sessionId !== "string") {
    throw new Error("it holds no event");
  }
  const { adapter } = await hosts[host]!.adapter();
  const event = withMark(old);
  const root = findSession(store, host, event.sessionId)?.root ?? projectRoot(event.cwd);
  const line = { host, session: event.sessionId, root, occurrence: { event, at: now, delay: 0, deferred: true } };
  if (event.kind !== "tool-start" && event.kind !== "tool-end") return line;
  const { config } = await loadConfig(root, reader.env);
  const { footprint, plan } = await inspectCall({ ...reader, adapter, event }, root, config);
  return {
    ...line,
    occurrence: { ...line.occurrence, footprint, run: event.kind === "tool-start" ? plan : undefined },
  };
}

function withMark(event: Event): Event {
  if (!("call" in event) || !event.call) return event;
  const { name, tool: old } = event.call;
  const tool = old.kind === "other" ? { ...old, paths: [] } : old;
  return { ...event, call: { ...event.call, tool, mark: markOf(name, tool) } } as Event;
}
