// Long Claude Code transcripts, made of the lines of a captured session.
import { appendFileSync, closeSync, fsyncSync, openSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../../scripts/bun.ts";
import type { Agent } from "../support/agent.ts";

const captured = readFileSync(join(repoRoot, "tests/fixtures/transcripts/claude-background-tasks.jsonl"), "utf8");
const SOURCE = Array.from({ length: 120 }, (_, n) => `export const step${n} = (cart) => cart.add("item ${n}");`);

const line = (type, content) => ({ type, isSidechain: false, message: { role: type, content } });

/** Appends earlier turns until the transcript holds `bytes`, then a turn that edits a file and gives `answer`. */
export function writeTranscript(agent: Agent, bytes: number, answer: string): void {
  const file_path = agent.sandbox.path("src/cart.ts");
  const turn = (tool, input, result, text) => {
    agent.log(line("user", "Fix the cart's total"));
    agent.log(line("assistant", [{ type: "tool_use", id: "toolu_1", name: tool, input }]));
    agent.log(line("user", [{ type: "tool_result", tool_use_id: "toolu_1", content: result }]));
    agent.log(line("assistant", [{ type: "text", text }]));
  };
  do {
    appendFileSync(agent.transcript, captured);
    turn("Read", { file_path }, SOURCE.join("\n"), "The total leaves out the tax.");
  } while (statSync(agent.transcript).size < bytes);
  turn("Write", { file_path, content: SOURCE[0] }, "The file was updated.", answer);

  // Otherwise the system writes it to disk during the timing.
  const descriptor = openSync(agent.transcript, "r+");
  fsyncSync(descriptor);
  closeSync(descriptor);
}
