// Claude Code, and the Messages API that it speaks.
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isWindows } from "../../support/sandbox.ts";
import { contentText } from "./content_text.ts";
import { eventStream } from "./event_stream.ts";
import type { Host, HttpReply, Json, Reply } from "./host.ts";
import { platformPackage } from "./platform_package.ts";

const API_KEY = "dummy-key-for-the-scripted-model";
/** Suggestions and compaction reuse the main conversation, tools included. */
const SIDE_PROMPT = /\[SUGGESTION MODE|detailed summary of the conversation/;

export const claude: Host = {
  name: "claude",

  command() {
    const folder = platformPackage("@anthropic-ai/claude-code", existsSync("/etc/alpine-release") ? "-musl" : "");
    return [join(folder, isWindows ? "claude.exe" : "claude")];
  },

  prepare(sandbox) {
    const config = {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [API_KEY.slice(-20)], rejected: [] },
      projects: { [sandbox.project.replaceAll("\\", "/")]: { hasTrustDialogAccepted: true } },
    };
    const file = join(sandbox.home, ".claude.json");
    if (!existsSync(file)) sandbox.write(file, JSON.stringify(config));
  },

  connect: (url) => ({
    args: [],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: API_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
      DISABLE_AUTOUPDATER: "1",
    },
  }),

  permissions: ["--permission-mode", "default", "--allowedTools", "Bash,Write,Edit"],
  // Claude Code refuses its bypass mode to root, who gets the tools approved in advance instead.
  mostPermissive: process.getuid?.() === 0 ? {} : { permissions: ["--permission-mode", "bypassPermissions"] },
  asking: {
    permissions: ["--permission-mode", "default"],
    reply: (shell) => ({ shell }),
    dialog: /Do you want to proceed/,
  },
  guardAsks: true,
  addDirFlag: "--add-dir",
  headless: (options, session) => ["-p", ...options, ...(session ? ["--resume", session] : [])],
  ready: /❯/,

  read({ path, headers, body }) {
    if (path !== "/v1/messages") return undefined;
    const lastPrompt = contentText(body.messages.findLast((message: Json) => message.role === "user"));
    const isSide = !body.tools?.length || SIDE_PROMPT.test(lastPrompt);
    return {
      asker: isSide ? "side" : headers["x-claude-code-agent-id"] ? "subagent" : "main",
      session: String(headers["x-claude-code-session-id"]),
      messages: body.messages.map((message: Json) => ({
        fromModel: message.role === "assistant",
        text: contentText(message),
      })),
    };
  },

  render(reply, { body }, project) {
    const tool = toolCall(reply, project);
    const message = {
      id: newId("msg"),
      type: "message",
      role: "assistant",
      model: body.model,
      content: [
        ...(reply.text === undefined ? [] : [{ type: "text", text: reply.text }]),
        ...(tool ? [{ type: "tool_use", id: newId("toolu"), ...tool }] : []),
      ],
      stop_reason: tool ? "tool_use" : "end_turn",
      usage: { input_tokens: reply.inputTokens ?? 100, output_tokens: 20 },
    };
    return body.stream ? streamed(message) : { contentType: "application/json", body: JSON.stringify(message) };
  },
};

function toolCall({ shell, write, tool }: Reply, project: string): Reply["tool"] {
  if (shell !== undefined) return { name: "Bash", input: { command: shell } };
  if (write) return { name: "Write", input: { file_path: resolve(project, write.path), content: write.content } };
  return tool;
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll("-", "")}`;
}

function streamed(message: Json): HttpReply {
  return eventStream([
    { type: "message_start", message: { ...message, content: [], stop_reason: null } },
    ...message.content.flatMap((block: Json, index: number) => {
      const [empty, delta] = block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
      return [
        { type: "content_block_start", index, content_block: { ...block, ...empty } },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ];
    }),
    { type: "message_delta", delta: { stop_reason: message.stop_reason }, usage: message.usage },
    { type: "message_stop" },
  ]);
}
