// Gets an event through the engine, whatever state the store is in.
import { maskSecrets } from "../base/secrets.ts";
import { type EventContext, isolatedAsync } from "../engine/context.ts";
import type { Examined } from "../engine/examine.ts";
import { handleEvent } from "../engine/handle_event.ts";
import { openLiveStore } from "../engine/open_store.ts";
import { type Reply, verdictOf } from "../engine/reply.ts";
import { openSession, type SessionHandle } from "../engine/session.ts";
import type { Occurrence } from "../model/occurrence.ts";
import { needsBaseline } from "../model/session.ts";
import type { Verdict } from "../model/verdict.ts";
import { readValue, writeValue } from "../store/marks.ts";
import { isCorruption, memoryStore, setAside, type Store, StoreError } from "../store/store.ts";
import { editorsOf } from "../store/uncommitted_edits.ts";
import { isLive } from "../turn/liveness.ts";
import { dueMessages } from "../turn/queue.ts";
import { lastNote, leaveNote, type Note } from "./journal.ts";

const OUTPUT_TAIL = 8192;
const SET_ASIDE = "set aside";

export async function serveWithStore(context: EventContext, dir: string, examined?: Examined): Promise<Verdict> {
  const { env, now, internalErrors } = context;
  let handle: SessionHandle | undefined;

  async function attempt(setAsideAs?: string): Promise<Verdict> {
    const store = await openLiveStore(dir, env, internalErrors);
    try {
      handle = await openSession(context, { store, remembers: true, isLive: true }, examined);
      const reply = await handleEvent(context, handle, examined);
      const toUser = [...reply.toUser ?? [], corruptionNotice(context, store, setAsideAs)];
      const verdict = await deliverReply(context, handle, { ...reply, toUser });
      leaveNote(context, dir, noteAfter(context, handle, reply));
      return verdict;
    } finally {
      store.close();
    }
  }

  try {
    return await attempt().catch((error) => {
      if (!isCorruption(error)) throw error;
      return attempt(setAside(dir, now));
    });
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    return await serveWithoutStore(context, dir, examined, error, handle?.recorded !== undefined);
  }
}

/** It is said at once, and again at the next stop, since hosts show a message only at some events. */
function corruptionNotice(
  { event, internalErrors }: EventContext,
  store: Store,
  setAsideAs?: string,
): string | undefined {
  const isStop = event.kind === "stop" && !event.agentId;
  const file = setAsideAs ?? (isStop ? readValue<string>(store, SET_ASIDE) : undefined);
  if (!file) return undefined;
  writeValue(store, SET_ASIDE, isStop ? "" : file);
  const notice = `The store was corrupt, so a new one was started. The old one is ${file}.`;
  if (setAsideAs) internalErrors.add(notice);
  return notice;
}

/** The handler runs on an empty store in memory, and the event waits in the journal. */
async function serveWithoutStore(
  context: EventContext,
  dir: string,
  examined: Examined | undefined,
  failure: StoreError,
  wasRecorded: boolean,
): Promise<Verdict> {
  const store = memoryStore(dir);
  try {
    const known = examined ?? lastNote(context, dir);
    const handle = await openSession(context, { store, remembers: false, isLive: false }, known);
    const reply = await handleEvent(context, handle, examined);
    const { recorded, session: { root } } = handle;
    // A stop is not over until it is decided, so it is kept even if its arrival was recorded.
    const isKept = (wasRecorded && context.event.kind !== "stop") ||
      (recorded !== undefined && leaveNote(context, dir, { root, needsStore: true, occurrence: masked(recorded) }));
    const outcome = isKept ? "Events are kept until it works again" : "Nothing is being recorded";
    context.internalErrors.add(`The store in ${dir} failed: ${failure.message}. ${outcome}. Run \`handback doctor\`.`);
    return await deliverReply(context, handle, reply);
  } finally {
    store.close();
  }
}

async function deliverReply(
  context: EventContext,
  handle: SessionHandle,
  { alert, ...reply }: Reply,
): Promise<Verdict> {
  const forHost = alert && handle.config.notify !== "off"
    ? await isolatedAsync(context, "alert", async () => (await import("./deliver.ts")).deliver(context, handle, alert))
    : undefined;
  return verdictOf(context, handle, { ...reply, alert: forHost });
}

/** Tells the session's next tool events what they need to know to leave the store alone. */
function noteAfter({ event, now }: EventContext, { store, session, config }: SessionHandle, reply: Reply): Note {
  const { key, root, queue, calls, projectConfig, warned } = session;
  const asked = event.kind === "wait" ? calls.findLast(({ askedAt }) => askedAt === now) : undefined;
  return {
    call: asked?.callId,
    root,
    config: projectConfig?.stamp,
    warned,
    envFiles: config.secrets.mode === "off" ? undefined : session.workspace.envFiles ?? [],
    copies: config.checkpoints.enabled,
    needsStore: reply.endNeedsStore || asked !== undefined || dueMessages(queue, false).length > 0 ||
      needsBaseline(session),
    alone: !editorsOf(store, root, key).some((other) => isLive(other, now)),
  };
}

function masked(occurrence: Occurrence): Occurrence {
  const text = JSON.stringify(
    { ...occurrence, deferred: true },
    function (this: { kind?: string; masked?: string }, key, value) {
      if (key === "input" || key === "swaps" || key === "response") return undefined;
      if (typeof value !== "string") return value;
      if (key === "text" && this.kind === "prompt") return this.masked ?? maskSecrets(value);
      if (key === "output") return maskSecrets(value.slice(-OUTPUT_TAIL));
      return key === "command" ? maskSecrets(value) : value;
    },
  );
  return JSON.parse(text);
}
