// Gets an event handled, whatever state the store is in.
import { existsSync } from "node:fs";
import { spoolDir } from "../base/paths.ts";
import { projectRoot } from "../base/project_root.ts";
import { maskSecrets } from "../base/secrets.ts";
import type { LoadedConfig } from "../config/load.ts";
import type { Occurrence } from "../model/occurrence.ts";
import { needsBaseline, newSession, type Session } from "../model/session.ts";
import type { Verdict } from "../model/verdict.ts";
import { appendToJournal, lastLineOf } from "../store/journal.ts";
import { mayHaveUnread } from "../store/journal_reader.ts";
import type { LogNote } from "../store/log/record.ts";
import { addSession, findSession, saveSession } from "../store/sessions.ts";
import { isCorruption, memoryStore, openStore, setAside, type Store, StoreError } from "../store/store.ts";
import { editorsOf } from "../store/uncommitted_edits.ts";
import { isLive } from "../turn/liveness.ts";
import { type HookContext, isolated } from "./context.ts";
import { type Details, occurrenceOf } from "./occurrence.ts";
import { configOf, withConfigPinned } from "./project_config.ts";
import { foldJournal, record } from "./record.ts";
import { type Reply, verdictOf } from "./reply.ts";

const OUTPUT_TAIL = 8192;

/** A handler's access to its session. */
export interface SessionHandle {
  loaded: LoadedConfig;
  config: LoadedConfig["config"];
  store: Store;
  /** As of the last update. */
  session: Session;
  /** Runs `change` on the latest session under the write lock, and saves what it returns. */
  update(change: (session: Session) => Session): Session;
  /** Within an update: the session after this event. */
  record(session: Session, details?: Details): Session;
  /** Loads the signed log, and returns a function that adds to it within an update. */
  openLog(): Promise<(...notes: LogNote[]) => void>;
}

/** With no store that works, `handler` runs on an empty one in memory, and the event waits in the journal. */
export async function withSession(
  context: HookContext,
  handler: (handle: SessionHandle) => Promise<Reply>,
  known?: { root: string; loaded: LoadedConfig },
): Promise<Verdict> {
  const { stateDir: dir, host, event, now, internalErrors } = context;
  let recorded = false;
  let occurrence: Occurrence | undefined;

  async function attempt(store: Store): Promise<Verdict> {
    try {
      const handle = await handleOn(context, store, known, (one) => occurrence = one, () => recorded ||= store.durable);
      const reply = await handler(handle);
      if (!store.durable) defer(handle.session.root);
      const verdict = await verdictOf(context, handle, reply);
      if (store.durable) leaveNote(context, handle, reply);
      return verdict;
    } finally {
      store.close();
    }
  }

  let failure = "";
  function defer(root: string): void {
    // A stop is not over until it is decided, so it is kept even if its arrival was recorded.
    const kept = (recorded && event.kind !== "stop") || (occurrence !== undefined &&
      appendToJournal(dir, { host, session: event.sessionId, root, needsStore: true, occurrence: masked(occurrence) }));
    const outcome = kept ? "Events are kept until it works again" : "Nothing is being recorded";
    internalErrors.add(`The store in ${dir} failed: ${failure}. ${outcome}. Run \`handback doctor\`.`);
  }

  try {
    try {
      return await attempt(openStore(dir));
    } catch (error) {
      if (!isCorruption(error)) throw error;
      internalErrors.add(`The store was corrupt, so a new one was started. The old one is ${setAside(dir, now)}.`);
      return await attempt(openStore(dir));
    }
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    failure = error.message;
    return await attempt(memoryStore(dir));
  }
}

async function handleOn(
  context: HookContext,
  store: Store,
  known: { root: string; loaded: LoadedConfig } | undefined,
  onOccurrence: (occurrence: Occurrence) => void,
  onRecorded: () => void,
): Promise<SessionHandle> {
  const { host, adapter, event: { sessionId: id, cwd }, env, now, stateDir } = context;
  if (store.durable && existsSync(spoolDir(stateDir))) {
    await (await import("./fold_spool.ts")).foldSpool(context, store);
  }
  const latest = (): Session => {
    if (store.durable) foldJournal(context, store);
    const root = (): string => lastLineOf(stateDir, host, id)?.root ?? projectRoot(adapter.startDir?.(env) ?? cwd);
    return findSession(store, host, id) ?? addSession(store, newSession(host, id, root(), now));
  };
  const isCurrent = store.durable &&
    isolated(context, "reading of the journal", () => mayHaveUnread(store)) === false;
  const session = (isCurrent && findSession(store, host, id)) || store.transaction(latest);
  const loaded = await configOf(context, session, known?.root === session.root ? known.loaded : undefined);

  let isRecording = false;
  const handle: SessionHandle = {
    store,
    session,
    loaded,
    config: loaded.config,
    update(change) {
      handle.session = store.transaction(() => {
        const before = latest();
        const after = change(before);
        if (after !== before) saveSession(store, after);
        return after;
      });
      if (isRecording) onRecorded();
      return handle.session;
    },
    record(before, details = {}) {
      const occurrence = occurrenceOf(context, details, loaded.config.checkpoints.enabled);
      onOccurrence(occurrence);
      isRecording = true;
      // A hook that read its config before a prompt came must not bring the old one back.
      const pins = occurrence.event.kind === "prompt" || !before.projectConfig;
      return record(context, store, pins ? withConfigPinned(before, loaded) : before, occurrence);
    },
    async openLog() {
      if (!store.durable) return () => {};
      const { appendLog } = await import("../store/log/append.ts");
      return (...notes) => {
        const records = notes.map((note) => ({ at: now, host, session: id, cwd: session.root, ...note }));
        isolated(context, "signed log", () => store.transaction(() => appendLog(store, stateDir, records)));
      };
    },
  };
  return handle;
}

/** Tells the session's next tool events what they need to know to leave the store alone. */
function leaveNote({ stateDir, host, event, now }: HookContext, handle: SessionHandle, reply: Reply): void {
  const { store, session } = handle;
  const { key, id, root, pendingContext, projectConfig } = session;
  const asked = event.kind === "wait" ? session.calls.findLast(({ askedAt }) => askedAt === now) : undefined;
  appendToJournal(stateDir, {
    host,
    session: id,
    call: event.kind === "tool-start" ? event.call.id : asked?.callId,
    root,
    config: projectConfig?.stamp,
    copies: handle.config.checkpoints.enabled,
    needsStore: reply.endNeedsStore || pendingContext.length > 0 || asked !== undefined || needsBaseline(session),
    alone: !editorsOf(store, root, key).some((other) => isLive(other, now)),
  });
}

function masked(occurrence: Occurrence): Occurrence {
  const text = JSON.stringify({ ...occurrence, deferred: true }, function (this: { kind?: string }, key, value) {
    if (key === "input") return undefined;
    if (typeof value !== "string") return value;
    if (key === "output") return maskSecrets(value.slice(-OUTPUT_TAIL));
    return key === "command" || (key === "text" && this.kind === "prompt") ? maskSecrets(value) : value;
  });
  return JSON.parse(text);
}
