// Codex, and the Responses API that it speaks.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isWindows } from "../../support/sandbox.ts";
import { trustHooks } from "./codex_app_server.ts";
import { contentText } from "./content_text.ts";
import { eventStream } from "./event_stream.ts";
import type { Host, Json, ModelRequest, Reply } from "./host.ts";
import { platformPackage } from "./platform_package.ts";

export const codex: Host = {
  name: "codex",

  command() {
    const vendor = join(platformPackage("@openai/codex"), "vendor");
    return [join(vendor, readdirSync(vendor)[0]!, "bin", isWindows ? "codex.exe" : "codex")];
  },

  prepare(sandbox) {
    const file = join(sandbox.home, ".codex", "config.toml");
    const table = `[projects.${JSON.stringify(sandbox.project)}]`;
    const config = existsSync(file) ? sandbox.read(file) : "";
    if (!config.includes(table)) sandbox.write(file, `${config}\n${table}\ntrust_level = "trusted"\n`);
  },

  trustHooks,

  connect: (url) => ({
    args: [
      'model_provider="scripted"',
      'model_providers.scripted.name="scripted"',
      `model_providers.scripted.base_url="${url}/v1"`,
      'model_providers.scripted.env_key="SCRIPTED_API_KEY"',
      "model_providers.scripted.request_max_retries=0",
      "model_providers.scripted.stream_max_retries=0",
      "analytics.enabled=false",
      "check_for_update_on_startup=false",
      // Keeps Codex from fetching its plugin catalogue.
      "features.plugins=false",
    ].flatMap((setting) => ["-c", setting]),
    env: { SCRIPTED_API_KEY: "dummy" },
  }),

  permissions: ["--sandbox", "danger-full-access"],
  mostPermissive: { permissions: ["--dangerously-bypass-approvals-and-sandbox"] },
  asking: {
    permissions: ["--sandbox", "read-only", "--ask-for-approval", "on-request"],
    reply: (cmd) => ({
      tool: {
        name: "exec_command",
        input: { cmd, sandbox_permissions: "require_escalated", justification: "It writes." },
      },
    }),
    dialog: /Would you like to run/,
  },
  addDirFlag: "--add-dir",
  headless: (
    options,
    session,
  ) => ["exec", "--skip-git-repo-check", ...options, ...(session ? ["resume", session] : []), "-"],
  ready: /for shortcuts/,

  read({ path, headers, body }) {
    if (path !== "/v1/responses") return undefined;
    const turn = JSON.parse(body.client_metadata?.["x-codex-turn-metadata"] ?? headers["x-codex-turn-metadata"]);
    const askers: Json = { user: "main", subagent: "subagent" };
    return {
      asker: (turn.request_kind === "turn" && askers[turn.thread_source]) || "side",
      session: turn.session_id,
      messages: body.input.map((item: Json) => ({
        fromModel: item.role === "assistant" || item.type?.endsWith("_call"),
        text: contentText(item),
      })),
    };
  },

  render(reply, { body }) {
    const tool = toolCall(reply);
    const message = {
      type: "message",
      id: `msg_${randomUUID()}`,
      role: "assistant",
      phase: tool ? "commentary" : "final_answer",
      content: [{ type: "output_text", text: reply.text }],
    };
    const items = [...(reply.text === undefined ? [] : [message]), ...(tool ? [callItem(tool, body)] : [])];
    const id = `resp_${randomUUID()}`;
    const input = reply.inputTokens ?? 100;
    const usage = { input_tokens: input, output_tokens: 20, total_tokens: input + 20 };
    return eventStream([
      { type: "response.created", response: { id } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id, usage } },
    ]);
  },
};

/** A step that starts `command` and goes on while it runs. */
export function startCommand(command: string): Reply {
  return { tool: { name: "exec_command", input: { cmd: command, yield_time_ms: 250 } } };
}

/** A step that waits for the end of the command that was last left running. */
export function pollCommand({ seen }: ModelRequest): Reply {
  const running = [...seen.matchAll(/"session_id":(\d+)/g)].at(-1);
  if (!running) throw new Error("No command was left running.");
  return { tool: { name: "write_stdin", input: { session_id: Number(running[1]), chars: "", yield_time_ms: 20_000 } } };
}

function toolCall({ shell, write, tool }: Reply): Reply["tool"] {
  if (shell !== undefined) return { name: "exec_command", input: { cmd: shell } };
  if (!write) return tool;
  const added = write.content.replace(/\n$/, "").split("\n").map((line) => `+${line}`);
  const patch = ["*** Begin Patch", `*** Add File: ${write.path}`, ...added, "*** End Patch"];
  return { name: "apply_patch", input: patch.join("\n") };
}

/** Calls a tool directly when it is on offer, and otherwise from a script in the `exec` tool. */
function callItem({ name, input }: NonNullable<Reply["tool"]>, body: Json): Json {
  const offered = [body, ...body.input].flatMap((holder) => holder.tools ?? []).flatMap((tool) =>
    tool.type === "namespace" ? tool.tools.map((inner: Json) => ({ ...inner, namespace: tool.name })) : [tool]
  );
  const direct = offered.find((tool) => tool.name === name);
  if (!direct && name !== "exec") {
    return callItem({ name: "exec", input: `text(await tools.${name}(${JSON.stringify(input)}));` }, body);
  }
  const call = { call_id: `call_${randomUUID()}`, name, namespace: direct?.namespace };
  return typeof input === "string"
    ? { type: "custom_tool_call", ...call, input }
    : { type: "function_call", ...call, arguments: JSON.stringify(input) };
}
