import { resolve } from "node:path";
import * as v from "valibot";
import { isRecord } from "../../lib/base/is_record.ts";
import { homeDir } from "../../lib/base/paths.ts";
import {
  type Event,
  type Happening,
  markOf,
  type Sender,
  type Swap,
  type Tool,
  type ToolCall,
} from "../../lib/model/event.ts";
import { BLOCK_OPENING, SIGNATURE } from "../../lib/model/verdict.ts";
import type { Dialect } from "../../lib/shell/model.ts";

/** An optional field. One of another type, as after a change in the host, counts as missing. */
export function lenient<T extends v.GenericSchema>(schema: T): v.GenericSchema<unknown, v.InferOutput<T> | undefined> {
  return v.fallback(v.optional(schema), undefined);
}

export const optionalText: v.GenericSchema<unknown, string | undefined> = lenient(v.string());

/** Parses a payload or a part of one. Fields that the schema does not name are ignored. */
export function read<T extends v.GenericSchema>(schema: T, payload: unknown): v.InferOutput<T> {
  const result = v.safeParse(schema, payload);
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(
    `the event does not fit the host's contract: ${v.getDotPath(issue) ?? "the payload"} is missing or wrong`,
  );
}

/** As `read`, for data that may well be something else, such as a line of a transcript. */
export function match<T extends v.GenericSchema>(schema: T, data: unknown): v.InferOutput<T> | undefined {
  const result = v.safeParse(schema, data);
  return result.success ? result.output : undefined;
}

export function firstMatch<T extends v.GenericSchema>(
  schema: T,
  lines: Iterable<unknown>,
): v.InferOutput<T> | undefined {
  for (const line of lines) {
    const found = match(schema, line);
    if (found) return found;
  }
  return undefined;
}

/** An event with no usable id is still judged, so that the guard does not hang on that one field. */
export const sessionId: v.GenericSchema<unknown, string> = v.fallback(
  v.pipe(v.string(), v.minLength(1), v.maxLength(512)),
  "unknown",
);

/** For hosts whose one shell tool runs PowerShell on Windows. */
export const NATIVE_DIALECT: Dialect = process.platform === "win32" ? "powershell" : "bash";

const senderSchema = v.object({
  hook_event_name: v.string(),
  session_id: sessionId,
  agent_id: optionalText,
  cwd: optionalText,
  transcript_path: optionalText,
  permission_mode: optionalText,
  session_title: optionalText,
  context_window: lenient(v.object({ context_window_size: v.number() })),
});

/** A payload in the format that several hosts share. `happeningOf` reads what is the host's own. */
export function readEvent(
  payload: unknown,
  happeningOf: (sender: Sender, payload: unknown) => Happening | undefined,
): Event | undefined {
  const sender = readSender(payload);
  const happening = happeningOf(sender, payload);
  return happening && { ...sender, ...happening };
}

function readSender(payload: unknown): Sender {
  const fields = read(senderSchema, payload);
  const { hook_event_name, session_id, agent_id, cwd, transcript_path, permission_mode, context_window } = fields;
  return {
    name: hook_event_name,
    sessionId: session_id,
    agentId: agent_id || undefined,
    cwd: resolve(cwd ?? "."),
    transcript: transcript_path || undefined,
    ...fields.session_title && { title: fields.session_title },
    contextWindow: context_window?.context_window_size,
    neverAsks: permission_mode === "dontAsk",
  };
}

/** A host that gives its calls no id gets one made from the call, which is the same at its start and its end. */
export function readToolCall(payload: unknown, toolOf: (name: string, input: unknown) => Tool): ToolCall {
  const schema = v.object({ tool_name: v.string(), tool_input: v.optional(v.unknown()), tool_use_id: optionalText });
  const { tool_name: name, tool_input: input, tool_use_id: id } = read(schema, payload);
  const tool = toolOf(name, input);
  const mark = markOf(name, tool);
  return { id: id ?? mark, name, tool, mark };
}

/** The value at a path of fields. */
export function fieldOf(payload: unknown, ...path: string[]): unknown {
  return path.reduce((value, name) => isRecord(value) ? value[name] : undefined, payload);
}

export function permissionRequestOf(call: ToolCall, payload: unknown): Happening {
  return { kind: "wait", reason: "permission", call, input: isRecord(payload) ? payload.tool_input : undefined };
}

/** Some hosts send the reason of a block back as the next prompt. */
export function isOurOwnMessage(prompt: string): boolean {
  return prompt.trimStart().startsWith(`${SIGNATURE}${BLOCK_OPENING}`);
}

export function sessionStartOf(payload: unknown): Happening {
  const { source } = read(v.object({ source: optionalText }), payload);
  return { kind: "session-start", cause: source === "compact" ? "compacted" : source === "resume" ? "resumed" : "new" };
}

export function stopFailureOf(payload: unknown): Happening {
  const schema = v.object({ error: optionalText, last_assistant_message: optionalText });
  const { error = "unknown", last_assistant_message: message } = read(schema, payload);
  return { kind: "interrupt", error: message ? `${error} (${message})` : error };
}

export function unknownEvent(name: string): Error {
  return new Error(`"${name}" is not an event that this version knows; run \`handback install\` again`);
}

/** An edit of the one file that the input names in `field`. `whole`: it writes the file anew. */
export function fileEdit(field: string, input: unknown, cwd: string, whole: boolean): Tool {
  const paths = [pathFrom(cwd, read(v.object({ [field]: v.string() }), input)[field]!)];
  return { kind: "edit", paths, input, ...whole ? { replaces: paths } : swapsIn(input, paths[0]!) };
}

/** Each host has its own spelling of the same three fields. A batch has them in `edits`. */
function swapsIn(input: unknown, path: string): { swaps: Swap[] } | undefined {
  const edits: unknown[] = isRecord(input) && Array.isArray(input.edits) ? input.edits : [input];
  const swaps = edits.filter(isRecord).flatMap((edit): Swap[] => {
    const old = edit.old_string ?? edit.oldString ?? edit.old_str ?? edit.oldText;
    const text = edit.new_string ?? edit.newString ?? edit.new_str ?? edit.newText;
    const all = (edit.replace_all ?? edit.replaceAll ?? edit.allow_multiple) === true;
    // With no old text, the tool makes the file.
    return typeof old === "string" && old !== "" && typeof text === "string"
      ? [{ path, old, new: text, ...all && { all } }]
      : [];
  });
  return swaps.length > 0 && swaps.length === edits.length ? { swaps } : undefined;
}

/** How long a call ran, from a host that gives it in milliseconds in `field`. */
export function durationIn(payload: unknown, field: string = "duration_ms"): { durationMs: number } | undefined {
  const durationMs = isRecord(payload) ? payload[field] : undefined;
  return typeof durationMs === "number" && durationMs >= 0 ? { durationMs } : undefined;
}

export function shellTool(input: unknown, dialect: Dialect = NATIVE_DIALECT): Tool {
  return { kind: "shell", command: read(v.object({ command: v.string() }), input).command, dialect };
}

/** For a shell tool whose input can name, in `field`, another folder to run in. */
export function inShellFolder(event: Event | undefined, payload: unknown, field: string): Event | undefined {
  if (!event || !("call" in event) || event.call?.tool.kind !== "shell") return event;
  const dir = match(v.object({ tool_input: v.object({ [field]: v.string() }) }), payload)?.tool_input[field];
  return dir ? { ...event, cwd: resolve(event.cwd, dir) } : event;
}

/** One of the host's own tools that writes nothing. `showsFiles`: it gives the agent the content of those that it names. */
export function inertTool(showsFiles: boolean, input: unknown, cwd: string): Tool {
  const named = showsFiles && isRecord(input)
    ? [input.file_path, input.filePath, input.path, input.include].flat()
    : [];
  return { kind: "inert", reads: named.flatMap((path) => typeof path === "string" ? pathFrom(cwd, path) : []) };
}

/** File tools take `~` for the home folder. */
function pathFrom(cwd: string, path: string): string {
  return resolve(cwd, /^~[\\/]/.test(path) ? homeDir(process.env) + path.slice(1) : path);
}
