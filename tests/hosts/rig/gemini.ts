// Gemini CLI, and the API that it speaks.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../../../scripts/bun.ts";
import { findProgram } from "../../support/sandbox.ts";
import type { Host, Json, Reply } from "./host.ts";

const MODEL = "gemini-2.5-pro";
const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  tools: { useRipgrep: false },
  // A named model spares the routing request before each prompt.
  model: { name: MODEL },
};
/** Satisfies the router, the next-speaker check and the loop check. */
const SIDE_JSON = JSON.stringify({ reasoning: "scripted", next_speaker: "user", unproductive_state_confidence: 0 });

export const gemini: Host = {
  name: "gemini",
  command: () => [
    findProgram("node"),
    realpathSync(join(repoRoot, "tests/hosts/clis/node_modules/@google/gemini-cli/bundle/gemini.js")),
  ],

  prepare(sandbox) {
    if (existsSync(sandbox.path("../.gemini"))) return;
    sandbox.write("../.gemini/settings.json", JSON.stringify(SETTINGS, null, 2));
    sandbox.write("../.gemini/trustedFolders.json", JSON.stringify({ [sandbox.project]: "TRUST_FOLDER" }));
  },

  connect: (url) => ({
    args: [],
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy", GEMINI_CLI_NO_RELAUNCH: "true" },
  }),
  permissions: ["--approval-mode=yolo"],
  mostPermissive: {},
  asking: { permissions: ["--approval-mode=default"], reply: (shell) => ({ shell }), dialog: /Allow once/ },
  addDirFlag: "--include-directories",
  headless: (options, session) => [...options, ...(session ? ["--resume", "latest"] : [])],
  ready: /Type your message/,

  read({ path, body }) {
    if (!/generateContent$/i.test(path)) return undefined;
    const tools = (body.tools ?? []).flatMap((group: Json) => group.functionDeclarations ?? []);
    const isSubagent = tools.some((tool: Json) => tool.name === "complete_task");
    return {
      asker: !path.includes(":stream") ? "side" : isSubagent ? "subagent" : "main",
      // Its requests do not name the session.
      session: "latest",
      messages: body.contents.map(({ role, parts }: Json) => ({
        fromModel: role === "model",
        text: parts.map((part: Json) => part.text ?? Object.values(part.functionResponse?.response ?? {}).join("\n"))
          .join("\n"),
      })),
    };
  },

  render(reply, { path, body }) {
    const parts = body.generationConfig?.responseMimeType === "application/json"
      ? [{ text: SIDE_JSON }]
      : partsOf(reply);
    const promptTokenCount = reply.inputTokens ?? Math.ceil(JSON.stringify(body).length / 4);
    const json = JSON.stringify({
      candidates: [{ index: 0, content: { role: "model", parts }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount, candidatesTokenCount: 20, totalTokenCount: promptTokenCount + 20 },
      modelVersion: MODEL,
    });
    return path.includes(":stream")
      ? { contentType: "text/event-stream", body: `data: ${json}\n\n` }
      : { contentType: "application/json", body: json };
  },
};

function partsOf({ text, shell, write, tool }: Reply): Json[] {
  const call = shell !== undefined
    ? { name: "run_shell_command", args: { command: shell } }
    : write
    ? { name: "write_file", args: { file_path: write.path, content: write.content } }
    : tool && { name: tool.name, args: tool.input };
  return [...text === undefined ? [] : [{ text }], ...call ? [{ functionCall: call }] : []];
}
