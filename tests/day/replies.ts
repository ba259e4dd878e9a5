// An action, as the tool calls that each host's own models make.
import type { Host, Reply } from "../hosts/rig/host.ts";
import type { Action } from "./session.ts";

type Edit = Extract<Action, { edit: string }>;

const marked = (mark: string, text: string) => text.split("\n").map((line) => mark + line);

const EDITS: Record<string, (edit: Edit, file: string) => Reply["tool"][]> = {
  claude: ({ from, to }, file_path) => [
    { name: "Read", input: { file_path } },
    { name: "Edit", input: { file_path, old_string: from, new_string: to } },
  ],
  codex: ({ edit, from, to }) => [{
    name: "apply_patch",
    input: [
      "*** Begin Patch",
      `*** Update File: ${edit}`,
      "@@",
      ...marked("-", from),
      ...marked("+", to),
      "*** End Patch",
    ]
      .join("\n"),
  }],
  gemini: ({ from, to }, file_path) => [
    { name: "read_file", input: { file_path } },
    { name: "replace", input: { file_path, instruction: "Make this change.", old_string: from, new_string: to } },
  ],
};

export const CARDS: Record<string, { tool: string; more?: object }> = {
  claude: { tool: "AskUserQuestion" },
  gemini: { tool: "ask_user", more: { type: "choice" } },
};

export function canPlay({ name }: Host): boolean {
  return Object.hasOwn(EDITS, name);
}

export function repliesFor({ name: host, asking }: Host, action: Action, project: string): Reply[] {
  if ("ask" in action) {
    const options = action.options.map((label) => ({ label, description: `Go with ${label}.` }));
    const questions = [{ question: action.ask, header: "Choice", multiSelect: false, options, ...CARDS[host]!.more }];
    return [{ tool: { name: CARDS[host]!.tool, input: { questions } } }];
  }
  if ("decide" in action) return [asking.reply(action.run)];
  if ("write" in action) return [{ write: { path: action.write, content: action.content } }];
  if ("edit" in action) return EDITS[host]!(action, `${project}/${action.edit}`).map((tool) => ({ tool }));
  // Codex leaves a command running after ten seconds, which a compiler on a busy machine can take.
  if (host === "codex") return [{ tool: { name: "exec_command", input: { cmd: action.run, yield_time_ms: 30_000 } } }];
  return [{ shell: action.run }];
}
