import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { MARKER } from "../../lib/base/secret_values.ts";
import type { Json, PastHappening, PastReader, PastStep } from "../../lib/model/past.ts";
import { pastCall, resultWithCode, stepsIn, textOf } from "../common/past.ts";
import { userDir } from "./paths.ts";
import { readCall } from "./tools.ts";

type Step = PastHappening & Partial<PastStep>;
type Call = Extract<Step, { kind: "call" }>;

export const past: PastReader = {
  places: (env) => ["sessions", "archived_sessions"].map((name) => join(userDir(env), name)),
  ofRecord({ type, payload: meta }, file) {
    if (type !== "session_meta" || typeof meta?.id !== "string") return undefined;
    const parent = meta.parent_thread_id ?? meta.source?.subagent?.thread_spawn?.parent_thread_id;
    return {
      session: parent ? meta.session_id ?? parent : meta.id,
      isSubagent: Boolean(parent),
      steps: () => stepsOf(file, meta),
    };
  },
};

function stepsOf(file: string, meta: Json): Iterable<PastStep> {
  const place: { cwd: string; model?: string } = { cwd: meta.cwd };
  const read = meta.history_mode === "paginated" ? itemReader(place) : olderReader(place);
  return stepsIn(file, function* ({ type, payload, ordinal }) {
    // A subagent's file starts with a copy of its parent's.
    if (!payload || ordinal < meta.subagent_history_start_ordinal) return;
    if (type === "turn_context") Object.assign(place, { cwd: payload.cwd ?? place.cwd, model: payload.model });
    for (const step of read(payload)) yield { ...place, ...step };
    if (payload.type === "turn_aborted") yield { kind: "interrupt" };
    if (payload.type === "task_complete" && payload.last_agent_message) {
      yield { kind: "words", text: payload.last_agent_message, ...place };
    }
  });
}

function itemReader(place: { cwd: string }): (payload: Json) => Iterable<Step> {
  // An item holds a command's own output. Only the result that follows tells whether the model got it masked.
  let held: Call[] = [];
  return function* ({ type, item, output }) {
    if (type === "item_completed" && item.type === "CommandExecution" && item.status !== "declined") {
      const cwd = item.cwd?.startsWith("file:") ? fileURLToPath(item.cwd) : item.cwd ?? place.cwd;
      const result = resultWithCode(item.exit_code, item.aggregated_output ?? "");
      return void held.push({ kind: "call", call: shellCall(item.id, item.command, cwd), result, cwd });
    }
    if (!/^(?:item_completed|task_complete|turn_aborted)$|_call_output$/.test(type)) return;
    const wasMasked = textOf(output).includes(MARKER);
    yield* held.map((step) => wasMasked ? { ...step, response: "" } : step);
    held = [];
    if (type !== "item_completed") return;
    if (item.type === "UserMessage") yield promptOf(textOf(item.content));
    if (item.type === "FileChange" && item.status === "completed") yield editOf(item.id, item.changes, place.cwd);
  };
}

function olderReader(place: { cwd: string }): (payload: Json) => Iterable<Step> {
  const open = new Map<string, Call>();
  /** The commands that were left running, by the id with which the agent polls them. */
  const running = new Map<string, Call>();
  const polls = new Map<string, string>();
  return function* (payload) {
    const { type, name, call_id: id } = payload;
    if (type === "user_message") yield promptOf(payload.message ?? "");
    if (type === "patch_apply_end" && payload.success) yield editOf(id, payload.changes, place.cwd);
    if (type === "custom_tool_call" && name === "exec") yield { kind: "unseen" };
    if (type === "custom_tool_call" && name === "apply_patch") {
      open.set(id, { kind: "call", call: patchCall(id, payload.input, place.cwd), result: { status: "ok" } });
    }
    if (type === "patch_apply_end") open.delete(id);
    if (type === "custom_tool_call_output" && open.has(id) && /Success/.test(textOf(payload.output))) {
      yield open.get(id)!;
    }
    if (type === "function_call") {
      const input = JSON.parse(payload.arguments || "{}");
      const cwd = input.workdir ?? place.cwd;
      if (name === "write_stdin") polls.set(id, String(input.session_id));
      else {
        const call = /^(?:exec_command|shell|shell_command)$/.test(name)
          ? shellCall(id, input.cmd ?? input.command, cwd)
          : pastCall(readCall, { id, name: payload.namespace ? `${payload.namespace}__${name}` : name, input }, cwd);
        open.set(id, { kind: "call", call, result: { status: "ok" }, cwd, delegates: name === "spawn_agent" });
      }
    }
    if (type !== "function_call_output") return;
    const [step, polled, text] = [open.get(id), running.get(polls.get(id) ?? ""), textOf(payload.output)];
    open.delete(id);
    if (step && step.call.tool.kind !== "shell") return yield { ...step, response: text };
    const cut = text.indexOf("Output:\n");
    const [head, output] = cut < 0 ? [text, ""] : [text.slice(0, cut), text.slice(cut + "Output:\n".length)];
    const code = /(?:exited with code|Exit code:) (-?\d+)/.exec(head)?.[1];
    const taskId = /running with session ID (\d+)/.exec(head)?.[1];
    if (step && taskId) running.set(taskId, { ...step, result: { status: "running", output } });
    if (step && (taskId || code)) {
      yield {
        ...step,
        response: output,
        result: taskId ? { status: "running", taskId } : resultWithCode(Number(code), output),
      };
    }
    if (!polled) return;
    polled.result.output += output;
    if (code && running.delete(polls.get(id)!)) {
      yield {
        kind: "wake",
        finished: [{ callId: polled.call.id, result: resultWithCode(Number(code), polled.result.output!) }],
      };
    }
  };
}

function promptOf(text: string): Step {
  return text.startsWith("<hook_prompt") ? { kind: "wake", finished: [] } : { kind: "prompt", text };
}

/** `command` is a line, or the shell's arguments, of which the line is the last. */
function shellCall(id: string, command: string | string[], cwd: string): Call["call"] {
  return pastCall(readCall, { id, name: "Bash", input: { command: [command].flat().at(-1) } }, cwd);
}

function patchCall(id: string, command: string, cwd: string): Call["call"] {
  return pastCall(readCall, { id, name: "apply_patch", input: { command } }, cwd);
}

function editOf(id: string, changes: Record<string, Json>, cwd: string): Call {
  const sections = Object.entries(changes).map(([path, { type, content = "", unified_diff: diff = "" }]) =>
    type === "add"
      ? `*** Add File: ${path}\n${content.replace(/^(?=[^])/gm, "+")}`
      : type === "delete"
      ? `*** Delete File: ${path}`
      : `*** Update File: ${path}\n${diff}`
  );
  const [only, ...others] = Object.values(changes);
  const original = others.length > 0
    ? undefined
    : only?.type === "add"
    ? null
    : only?.type === "delete"
    ? only.content
    : undefined;
  const patch = ["*** Begin Patch", ...sections.map((text) => text.replace(/\n$/, "")), "*** End Patch"].join("\n");
  return { kind: "call", call: patchCall(id, patch, cwd), result: { status: "ok" }, original };
}
