// A handler's access to its session.
import { mapStrings } from "../base/secret_values.ts";
import type { LoadedConfig } from "../config/config.ts";
import type { Occurrence } from "../model/occurrence.ts";
import { newSession, type Session } from "../model/session.ts";
import type { LogNote } from "../store/log/record.ts";
import { addSession, findSession, saveSession } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import { type EventContext, isolated } from "./context.ts";
import { type Details, occurrenceOf } from "./occurrence.ts";
import { configOf, withConfigPinned } from "./project_config.ts";
import { foldJournal, isFolded, record } from "./record.ts";

/** Where a handler keeps what it learns. */
export interface Storage {
  store: Store;
  /** What is saved is there at the next event. Without that, nothing is scanned, blocked or granted. */
  remembers: boolean;
  /** The store is the user's own, with the journal, the signed log and the footers beside it. */
  isLive: boolean;
}

export interface SessionHandle extends Storage {
  loaded: LoadedConfig;
  config: LoadedConfig["config"];
  /** As of the last update. */
  session: Session;
  /** The event as it was recorded, once an update that did so is saved. */
  recorded?: Occurrence;
  /** The text without the values that are known to be secrets. */
  hide(text: string): string;
  /** What is recorded of the event beside what its handler gives. */
  details: Details;
  /** Runs `change` on the latest session under the write lock, and saves what it returns. */
  update(change: (session: Session) => Session): Session;
  /** Within an update: the session after this event. */
  record(session: Session, details?: Details): Session;
  /** Loads the signed log, and returns a function that adds to it within an update. */
  openLog(): Promise<(...notes: LogNote[]) => void>;
}

/** `known` is what the caller has already found of the session's project. */
export async function openSession(
  context: EventContext,
  storage: Storage,
  known?: { root: string; loaded?: LoadedConfig },
): Promise<SessionHandle> {
  const { host, adapter, event: { sessionId: id, cwd }, env, now, files } = context;
  const { store, isLive } = storage;
  const latest = (): Session => {
    if (isLive) foldJournal(context, store);
    const root = (): string => known?.root ?? files.projectRoot(adapter.startDir?.(env) ?? cwd);
    return findSession(store, host, id) ?? addSession(store, newSession(host, id, root(), now));
  };
  const session = ((!isLive || isFolded(context, store)) && findSession(store, host, id)) || store.transaction(latest);
  const loaded = await configOf(context, session, known?.root === session.root ? known.loaded : undefined);

  let unsaved: Occurrence | undefined;
  const handle: SessionHandle = {
    ...storage,
    session,
    loaded,
    config: loaded.config,
    hide: (text) => text,
    details: {},
    update(change) {
      handle.session = store.transaction(() => {
        const before = latest();
        const after = change(before);
        if (after !== before) saveSession(store, after);
        return after;
      });
      handle.recorded = unsaved;
      return handle.session;
    },
    record(before, details = {}) {
      unsaved = occurrenceOf(context, { ...handle.details, ...details }, loaded.config.checkpoints.enabled);
      // A hook that read its config before a prompt came must not bring the old one back.
      const pins = unsaved.event.kind === "prompt" || !before.projectConfig;
      const after = record(context, store, pins ? withConfigPinned(before, loaded) : before, unsaved);
      return after.waits.length > 0 ? { ...after, waits: mapStrings(after.waits, handle.hide) } : after;
    },
    async openLog() {
      if (!isLive) return () => {};
      const { appendLog } = await import("../store/log/append.ts");
      return (...notes) => {
        const records = notes.map((note) => ({ at: now, host, session: id, cwd: session.root, ...note }));
        isolated(context, "signed log", () => store.transaction(() => appendLog(store, store.dir, records)));
      };
    },
  };
  return handle;
}
