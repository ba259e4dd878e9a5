// Records which code a turn's hooks run first. The build lays that code out together, so fewer pages are touched.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compileWithBun, ORDER_FILES } from "./bun.ts";

const home: string = mkdtempSync(join(tmpdir(), "handback-order-"));
const [cwd, program] = [join(home, "project"), join(home, "handback")];
const env = { HOME: home, PATH: process.env.PATH, CLAUDE_CODE_SESSION_ATTENDED: "1" };

/** With `file`, the event is recorded in it. */
function send(event: string, fields: object, file?: string): void {
  const input = JSON.stringify({ session_id: "one", cwd, hook_event_name: event, ...fields });
  execFileSync(program, ["hook", "claude"], { cwd, input, env: { ...env, BUN_AOT_ORDER_OUT: file } });
}

function call(name: string, input: object, [start, end]: (string | undefined)[] = []): void {
  const fields = { tool_name: name, tool_input: input, tool_use_id: crypto.randomUUID() };
  send("PreToolUse", fields, start);
  if (name === "Write") writeFileSync(join(cwd, "sum.js"), "exports.sum = 1;\n");
  send("PostToolUse", { ...fields, tool_response: { stdout: "# tests 1\n# pass 1\n# fail 0\n" } }, end);
}

try {
  compileWithBun("main.ts", program, { aotRecordOrder: true });
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), '{ "scripts": { "test": "node --test" } }');
  writeFileSync(join(cwd, ".env"), `SHOP_TOKEN=${crypto.randomUUID()}\n`);
  execFileSync("git", ["init", "-q"], { cwd, env });
  const [callEnd, callStart, stop] = ORDER_FILES;
  send("UserPromptSubmit", { prompt: "Fix the sum." });
  call("Bash", { command: "git status --short | head && node build.js" }, [callStart, callEnd]);
  call("Write", { file_path: join(cwd, "sum.js"), content: "" });
  call("Bash", { command: "npm test" });
  send("Stop", { last_assistant_message: "## ✅ DONE\n**The sum is right**\n\nAll tests pass." }, stop);
} finally {
  rmSync(home, { recursive: true });
}
