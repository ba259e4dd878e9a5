// The database also has tables of accounts and credentials. No query here names one.
import { join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { pathToFileURL } from "node:url";
import { entriesIn, statOf } from "../../lib/base/disk.ts";
import type { Json, PastLog, PastReader, PastStep } from "../../lib/model/past.ts";
import { isOurOwnMessage } from "../common/payload.ts";
import { pastCall, REFUSED, resultWithCode, stepsIn, textOf } from "../common/past.ts";
import { dataDir } from "./paths.ts";
import { readCall } from "./tools.ts";

type Message = {
  timestamp: number;
  role: string;
  parts: Json[];
  model?: string;
  /** It tells of the end of a background command. */
  ended?: { shellID: string; exit?: number };
};

export const past: PastReader = {
  places: (env) =>
    env.OPENCODE_DB
      ? [resolve(dataDir(env), env.OPENCODE_DB)]
      : entriesIn(dataDir(env)).flatMap(({ name }) => /^opencode.*\.db$/.test(name) ? join(dataDir(env), name) : []),
  // What `opencode export` prints in version 1.
  ofDocument({ info, messages }) {
    if (typeof info?.id !== "string" || typeof info.directory !== "string") return undefined;
    const steps = (): Iterable<PastStep> => stepsOf(exportedMessages(messages), info.directory);
    return { session: info.parentID ?? info.id, isSubagent: Boolean(info.parentID), steps };
  },
  ofDatabase(file) {
    const tables = Array.from(rowsOf(file, "SELECT name FROM sqlite_schema"), ({ name }) => name);
    const hasFirst = ["session", "message", "part"].every((name) => tables.includes(name));
    if (!hasFirst && !tables.includes("session_v2")) return undefined;
    const second = tables.includes("session_v2") ? logsOf(file, "session_v2", secondMessages) : [];
    const converted = new Set(second.map(({ session }) => session));
    return [
      ...second,
      ...hasFirst ? logsOf(file, "session", firstMessages).filter((log) => !converted.has(log.session)) : [],
    ];
  },
};

function* rowsOf(file: string, sql: string, ...values: string[]): Generator<Json> {
  // Even a reader would make a write-ahead log where there is none.
  const url = `${pathToFileURL(file)}${statOf(`${file}-wal`) ? "" : "?immutable=1"}`;
  const db = new DatabaseSync(url, { readOnly: true });
  try {
    yield* db.prepare(sql).iterate(...values);
  } finally {
    db.close();
  }
}

function logsOf(file: string, table: string, messagesOf: (file: string, id: string) => Iterable<Message>): PastLog[] {
  const sessions = [...rowsOf(file, `SELECT id, parent_id, directory, time_updated FROM ${table}`)];
  const parents = new Map(sessions.map(({ id, parent_id }) => [id, parent_id]));
  return sessions.map(({ id, directory, time_updated: updatedAt }) => {
    let session = id;
    for (let depth = 0; parents.get(session) && depth < 10; depth++) session = parents.get(session);
    return { session, isSubagent: session !== id, updatedAt, steps: () => stepsOf(messagesOf(file, id), directory) };
  });
}

function* firstMessages(file: string, id: string): Generator<Message> {
  const sql = "SELECT time_created AS timestamp, data, (SELECT json_group_array(json(data)) FROM " +
    "(SELECT data FROM part WHERE message_id = message.id ORDER BY id)) AS parts " +
    "FROM message WHERE session_id = ? ORDER BY time_created, id";
  for (const { timestamp, data, parts } of rowsOf(file, sql, id)) {
    const { role, modelID: model, summary } = JSON.parse(data);
    if (summary !== true) yield { timestamp, role, model, parts: JSON.parse(parts) };
  }
}

function* exportedMessages(messages: Json[]): Generator<Message> {
  for (const message of messages) {
    const { role, modelID: model, summary, time } = message?.info ?? {};
    if (summary !== true) yield { timestamp: time?.created, role, model, parts: message?.parts };
  }
}

function* secondMessages(file: string, id: string): Generator<Message> {
  const sql = "SELECT type, time_created AS timestamp, data FROM session_message WHERE session_id = ? ORDER BY seq";
  for (const { type: role, timestamp, data } of rowsOf(file, sql, id)) {
    const { text, content = [{ type: "text", text }], model, metadata } = JSON.parse(data);
    yield {
      timestamp,
      role,
      model: model?.id,
      parts: content,
      ended: metadata?.source === "shell" ? metadata : undefined,
    };
  }
}

/** A fork's copies have new ids and the old times. */
function stepsOf(messages: Iterable<Message>, cwd: string): Iterable<PastStep> {
  const callsByShell = new Map<string, string>();
  return stepsIn(messages, function* ({ timestamp, role, model, parts, ended }: Message) {
    const text = textOf(parts.filter(({ type, synthetic }) => type === "text" && !synthetic));
    const where = { cwd, model, key: `${role} ${timestamp}` };
    if (role === "user" && text !== "") {
      yield isOurOwnMessage(text) ? { ...where, kind: "wake", finished: [] } : { ...where, kind: "prompt", text };
    }
    const callId = callsByShell.get(ended?.shellID ?? "");
    if (ended && callId) {
      yield { ...where, kind: "wake", finished: [{ callId, result: resultWithCode(ended.exit, text) }] };
    }
    if (role !== "assistant") return;
    if (text !== "") yield { ...where, kind: "words", text };
    for (const { type, tool, name = tool, id, callID = id, state } of parts) {
      if (type !== "tool" || !/^(?:completed|error)$/.test(state?.status)) continue;
      try {
        const call = pastCall(readCall, { id: callID, name, input: state.input }, cwd);
        const response = textOf(state.output ?? state.content);
        const taskId = /^Command moved to the background \(shell ID: (\w+)/.exec(response)?.[1];
        if (taskId) callsByShell.set(taskId, callID);
        const ran = taskId
          ? { status: "running", taskId } as const
          : call.tool.kind === "shell"
          ? resultWithCode(state.metadata?.exit, response)
          : { status: "ok" } as const;
        yield {
          ...where,
          kind: "call",
          call,
          result: state.status === "error" ? REFUSED : ran,
          response,
          original: state.metadata?.exists === false ? null : undefined,
          cwd: resolve(cwd, state.input.workdir ?? ""),
          key: `${timestamp} ${callID}`,
        };
      } catch {
        yield { kind: "unseen" };
      }
    }
  });
}
