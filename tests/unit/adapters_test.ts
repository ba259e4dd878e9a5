import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { hosts } from "../../adapters/hosts.ts";
import { backgroundResults } from "../../adapters/qwen/background.ts";
import { dialectOn } from "../../adapters/qwen/tools.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { abilities } from "../hosts/rig/abilities.ts";
import { Sandbox } from "../support/sandbox.ts";

const dir = join(repoRoot, "tests", "fixtures", "payloads");
const payloadsOf = (name) =>
  fs.readFileSync(join(dir, name), "utf8").trim().split("\n").map((line) => JSON.parse(line));

async function eventsOf(name, extra = {}) {
  const { adapter } = await hosts[name.split("-")[0]].adapter();
  return payloadsOf(name).map((payload) => adapter.parse({ ...payload, ...extra }, {})).filter(Boolean);
}

Deno.test("every captured payload parses, and the same with a new field", async () => {
  const names = fs.readdirSync(dir).filter((name) => name.split("-")[0] in hosts);
  assert.ok(names.length >= 5);
  for (const name of names) {
    assert.deepEqual(await eventsOf(name, { added_later: { a: [1] } }), await eventsOf(name), name);
  }
});

Deno.test("Claude Code: the result of a call is what really happened", async () => {
  const results = async (name) =>
    (await eventsOf(name)).filter((event) => event.result).map(({ result }) => result.status);
  assert.deepEqual(await results("claude-headless.jsonl"), ["ok", "failed", "ok"]);
  assert.deepEqual(await results("claude-subagent-background.jsonl"), ["failed", "running", "ok", "ok", "running"]);
});

Deno.test("Claude Code: a task notification is not the user speaking", async () => {
  const kinds = (await eventsOf("claude-subagent-background.jsonl")).map((event) => event.kind);
  assert.deepEqual(kinds.filter((kind) => kind === "prompt" || kind === "wake"), ["prompt", "wake", "wake"]);
});

Deno.test("Codex: a shell call's end says nothing of its status, and a patch names its files", async () => {
  const ends = (await eventsOf("codex-headless.jsonl")).filter((event) => event.result);
  assert.deepEqual(ends.map(({ result }) => result.status), ["unknown", "unknown", "ok"]);
  assert.match(ends[2].call.tool.paths[0], /project.a\.txt$/);
});

async function parse(host, hook_event_name, fields) {
  const { adapter } = await hosts[host].adapter();
  return adapter.parse({ hook_event_name, session_id: "s", conversation_id: "s", cwd: repoRoot, ...fields }, {});
}

Deno.test("Claude Code and Qwen Code say how long each call ran, and that each gets an end", async () => {
  for (const name of ["claude-headless.jsonl", "qwen-headless.jsonl"]) {
    const events = await eventsOf(name);
    const given = payloadsOf(name).flatMap((payload) => payload.duration_ms ?? []);
    assert.deepEqual(events.flatMap(({ result }) => result?.durationMs ?? []), given);
    assert.ok(given.length > 0 && events.every(({ kind, reportsEnd }) => kind !== "tool-start" || reportsEnd));
  }
  assert.ok((await eventsOf("codex-headless.jsonl")).every(({ reportsEnd }) => !reportsEnd));
});

Deno.test("a refusal is told from Esc while a command runs", async () => {
  const call = { tool_name: "Read", tool_input: {} };
  const rejected = { ...call, error: "The user rejected permission to use this specific tool call." };
  assert.equal((await parse("claude", "Interrupt", { reason: "permission_denied" })).refused, true);
  assert.equal((await parse("claude", "Interrupt", { reason: "stop" })).refused, false);
  assert.ok((await parse("claude", "PermissionDenied", call)).result.refused);
  assert.ok(
    (await parse("cursor", "postToolUseFailure", { ...call, failure_type: "permission_denied" })).result.refused,
  );
  assert.ok((await parse("opencode", "PostToolUseFailure", rejected)).result.refused);
  assert.ok(!(await parse("opencode", "PostToolUseFailure", { ...call, error: "Aborted" })).result.refused);

  using box = new Sandbox();
  const item = { type: "CommandExecution", status: "declined" };
  const line = JSON.stringify({ type: "event_msg", payload: { type: "item_completed", turn_id: "1", item } });
  const transcript_path = box.write("transcript.jsonl", `${line}\n`);
  assert.equal((await parse("codex", "Interrupt", { transcript_path, turn_id: "1" })).refused, true);
  assert.equal((await parse("codex", "Interrupt", { transcript_path, turn_id: "2" })).refused, false);
});

Deno.test("an edit has the texts that it swaps, in each host's spelling", async () => {
  const swap = { path: join(repoRoot, "a"), old: "x\n1\n", new: "x\n2\n" };
  const snake = { file_path: "a", old_string: swap.old, new_string: swap.new };
  const patch = "*** Begin Patch\n*** Update File: a\n@@ top\n x\n-1\n+2\n*** Add File: b\n+b\n*** End Patch\n";
  const cases = [
    ["claude", "Edit", { ...snake, replace_all: true }, [{ ...swap, all: true }]],
    ["claude", "MultiEdit", { file_path: "a", edits: [snake, snake] }, [swap, swap]],
    ["claude", "Edit", { ...snake, old_string: "" }, undefined],
    ["qwen", "edit", snake, [swap]],
    ["gemini", "replace", { ...snake, allow_multiple: true }, [{ ...swap, all: true }]],
    ["copilot", "edit", { path: "a", old_str: swap.old, new_str: swap.new }, [swap]],
    ["opencode", "edit", { filePath: "a", oldString: swap.old, newString: swap.new }, [swap]],
    ["codex", "apply_patch", { command: patch }, [swap]],
    ["codex", "apply_patch", { command: patch.replace(" x\n-1\n", "") }, undefined],
  ];
  for (const [host, tool_name, tool_input, swaps] of cases) {
    const { call } = await parse(host, host === "gemini" ? "BeforeTool" : "PreToolUse", { tool_name, tool_input });
    assert.deepEqual(call.tool.swaps, swaps, `${host} ${tool_name}`);
  }
});

Deno.test("an MCP tool that only reads writes nothing", async () => {
  const kindOf = async (name, tool_input = {}) =>
    (await parse("claude", "PreToolUse", { tool_name: `mcp__server__${name}`, tool_input })).call.tool.kind;
  for (const name of ["read_file", "getCommit", "web_search", "browser_click"]) {
    assert.equal(await kindOf(name), "inert");
  }
  for (const name of ["find_and_replace", "search_replace", "codemod"]) assert.equal(await kindOf(name), "other");
  assert.equal(await kindOf("get_report", { output_path: "a" }), "other");
});

Deno.test("every host that can be run fills in the whole table of abilities", async () => {
  for (const [name, host] of Object.entries(hosts)) {
    if (!(await host.settings()).settings.oldest) continue;
    assert.deepEqual(Object.keys(abilities[name] ?? {}), Object.keys(abilities.claude), name);
    for (const { testedIn } of Object.values(abilities[name]).filter((entry) => entry.testedIn)) {
      assert.ok(fs.readFileSync(join(repoRoot, "tests", "hosts", testedIn), "utf8").includes(`"${name}: `), testedIn);
    }
  }
});

Deno.test("every host's tool that writes a whole file says that it replaces it", async () => {
  const tools = [
    ["claude", "Write", "file_path"],
    ["gemini", "write_file", "file_path", "BeforeTool"],
    ["cursor", "Write", "file_path", "preToolUse"],
    ["copilot", "Write", "path"],
    ["qwen", "write_file", "file_path"],
    ["opencode", "write", "filePath"],
    ["opencode", "write", "path"],
    ["pi", "write", "path"],
  ];
  for (const [host, tool_name, field, event = "PreToolUse"] of tools) {
    const { call } = await parse(host, event, { tool_name, tool_input: { [field]: ".env", content: "" } });
    assert.deepEqual(call.tool.replaces, [join(repoRoot, ".env")], host);
  }
  const { call } = await parse("pi", "PreToolUse", { tool_name: "write", tool_input: { path: "@.env" } });
  assert.deepEqual(call.tool.replaces, [join(repoRoot, ".env")]);
});

Deno.test("Copilot: a scheduled prompt is not the user's", async () => {
  assert.equal((await parse("copilot", "UserPromptSubmit", { prompt: "[Scheduled prompt #1]\nGo on." })).kind, "wake");
});

Deno.test("Qwen Code: a command is read as its shell on Windows reads it", () => {
  const environments = [{}, { MSYSTEM: "MINGW64" }, { ComSpec: "C:\\pwsh.exe" }];
  assert.deepEqual(environments.map((env) => dialectOn("win32", env)), ["cmd", "bash", "powershell"]);
  assert.equal(dialectOn("linux", {}), "bash");
});

Deno.test("Qwen Code: a run that the user moved to the background counts when it ends", async () => {
  using box = new Sandbox();
  const status = box.write("run.status", JSON.stringify({ status: "failed", error: "exited with code 2" }));
  const output = 'Foreground command "npm test" promoted to background as bg_1.\nStatus: running.\n' +
    `Output snapshot at promote time saved to: /run.output\nstatus file: ${status}\nTo inspect: /tasks`;
  const call = { tool_name: "run_shell_command", tool_input: { command: "npm test" } };
  const { result } = await parse("qwen", "PostToolUse", { ...call, tool_response: { llmContent: output } });
  assert.deepEqual(result, { status: "running", taskId: "bg_1" });
  const line = { message: { parts: [{ functionResponse: { response: { output } } }] } };
  assert.equal(backgroundResults(box.write("chat.jsonl", `${JSON.stringify(line)}\n`)).get("bg_1").exitCode, 2);
});
