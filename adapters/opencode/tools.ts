import { resolve } from "node:path";
import * as v from "valibot";
import { isRecord } from "../../lib/base/is_record.ts";
import type { Tool, ToolCall } from "../../lib/model/event.ts";
import { readCard } from "../common/card.ts";
import { patchTool } from "../common/patch.ts";
import { fieldOf, fileEdit, inertTool, read, readToolCall, shellTool } from "../common/payload.ts";
import { unknownTool } from "../common/unknown_tool.ts";
import { worktreeRemoval } from "../common/worktree.ts";

export const PICKER = "question";

/** The calls of a subagent, and those of a script in `execute`, come as events of their own. */
const INERT =
  /^(?:read|list|glob|grep|lsp|task|subagent|skill|todo(?:read|write)|web(?:fetch|search)|codesearch|plan_(?:enter|exit)|invalid|execute|shell_notice|opencode_(?:session_\w+|models|worktree_(?:create|list)))$/;

export function readCall(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => toolOf(name, input, cwd));
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  switch (name) {
    case "bash":
    case "shell":
      return shellTool(input);
    case "write":
    case "edit":
    case "multiedit":
      return fileEdit(isRecord(input) && "path" in input ? "path" : "filePath", input, cwd, name === "write");
    case "patch":
    case "apply_patch":
      return patchTool(read(v.object({ patchText: v.string() }), input).patchText, input, cwd);
    case PICKER: {
      const { questions } = read(v.object({ questions: v.array(v.looseObject({})) }), input);
      return readCard({ questions: questions.map((question) => ({ ...question, multiSelect: question.multiple })) });
    }
    case "opencode_worktree_remove": {
      const { directory } = read(v.object({ directory: v.string() }), input);
      return worktreeRemoval(resolve(cwd, directory), fieldOf(input, "force") === true);
    }
    case "opencode_schedule_create": {
      // The host runs these later, and no event tells of that.
      const commands = ["if", "until"].map((gate) => fieldOf(input, gate, "run")).filter((run) =>
        typeof run === "string"
      );
      return commands.length > 0
        ? { kind: "other", acts: true, paths: [], command: commands.join("\n") }
        : { kind: "inert", acts: true, relays: { text: String(fieldOf(input, "prompt")), to: "itself" } };
    }
    default:
      // An MCP tool is named SERVER_TOOL.
      return INERT.test(name)
        ? inertTool(name === "read", input, cwd)
        : unknownTool(name.replace(/^[^_]*_/, ""), input, cwd, name);
  }
}
