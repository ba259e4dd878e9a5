// The engine, set up for one past session that lives in memory.
import type { Secret } from "../base/secret_values.ts";
import type { LoadedConfig } from "../config/config.ts";
import type { EventContext } from "../engine/context.ts";
import { examine, type Examined } from "../engine/examine.ts";
import { secretsShown } from "../engine/exposure.ts";
import type { FileView } from "../engine/file_view.ts";
import { handleEvent } from "../engine/handle_event.ts";
import { occurrenceOf } from "../engine/occurrence.ts";
import { record } from "../engine/record.ts";
import type { SessionHandle } from "../engine/session.ts";
import type { Adapter, Capabilities } from "../model/adapter.ts";
import type { Event, EventOf, Happening, ToolCall } from "../model/event.ts";
import { newSession } from "../model/session.ts";
import { addSession } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";

const UNATTENDED: Capabilities = { attended: false, blockKeepsAnswer: false, canAsk: false };

/** When and where a step happened. */
export interface Moment {
  at: number;
  cwd: string;
  agentId?: string;
}

export interface PastEngine {
  handle: SessionHandle;
  /** What failed in our own code. */
  errors: Set<string>;
  examine(call: ToolCall, moment: Moment): Promise<Examined>;
  secretsShown(end: Extract<Happening, { kind: "tool-end" }>, moment: Moment): Promise<Secret[]>;
  tell(happening: Happening, moment: Moment, examined?: Examined): Promise<unknown>;
}

/** The user's rules as they are, with nothing sent back, saved or shown. */
export function watchingOnly({ config, ...rest }: LoadedConfig): LoadedConfig {
  const { report, tests, guard, secrets, checkpoints } = config;
  return {
    ...rest,
    config: {
      ...config,
      report: { ...report, mode: "off" },
      tests: { ...tests, mode: "observe" },
      guard: { ...guard, mode: "observe", rules: [] },
      secrets: { ...secrets, mode: "observe" },
      checkpoints: { ...checkpoints, enabled: false },
      footer: "off",
      notify: "off",
    },
  };
}

export async function pastEngine(
  host: string,
  id: string,
  live: Adapter,
  files: FileView,
  store: Store,
): Promise<PastEngine> {
  const root = files.projectRoot("");
  const loaded = await files.config(root);
  const { parse, render, resumeCommand, shellSession, scratchDirs } = live;
  // Without the parts that would look at a process or a file.
  const adapter: Adapter = {
    ...{ parse, render, resumeCommand, shellSession, scratchDirs },
    capabilities: () => UNATTENDED,
    replacesOutput: () => false,
    locate: () => ({ env: {} }),
  };
  const errors = new Set<string>();
  const contextOf = <E extends Event>(happening: Happening, { at, cwd, agentId }: Moment): EventContext<E> => ({
    host,
    adapter,
    event: { name: happening.kind, sessionId: id, cwd, agentId, ...happening } as E,
    env: {},
    files,
    now: at,
    clock: () => at,
    capabilities: () => UNATTENDED,
    internalErrors: errors,
  });
  let context: EventContext;
  const handle: SessionHandle = {
    store,
    remembers: true,
    isLive: false,
    loaded,
    config: loaded.config,
    session: addSession(store, newSession(host, id, root, 0)),
    hide: (text) => text,
    details: {},
    update: (change) => handle.session = change(handle.session),
    record: (session, details) =>
      record(context, store, session, occurrenceOf(context, { ...handle.details, ...details }, false)),
    openLog: () => Promise.resolve(() => {}),
  };
  return {
    handle,
    errors,
    examine: (call, moment) =>
      examine(contextOf<EventOf<"tool-start">>({ kind: "tool-start", call }, moment), root, loaded),
    secretsShown: (end, moment) => secretsShown(contextOf(end, moment), { root, ignore: [] }),
    tell: (happening, moment, examined) => handleEvent(context = contextOf(happening, moment), handle, examined),
  };
}
