// The guard where it needs to know the session: tools, other agents, and who is speaking. No command here is run.
import assert from "node:assert/strict";
import { builtInRules } from "../../lib/features/guard/rules/all.ts";
import { replyTo } from "../../lib/hook/serve.ts";
import { contextOf } from "../support/agent.ts";
import { DirectAgent } from "../support/direct_agent.ts";
import { GuardProject } from "../support/guard_project.ts";
import { isWindows } from "../support/sandbox.ts";

const reasonIn = (reply) => reply.hookSpecificOutput?.permissionDecisionReason;

async function judge(agent, name, input) {
  const call = agent.call(name, input);
  const reply = await agent.send("PreToolUse", call);
  await agent.send("PermissionDenied", call);
  return reasonIn(reply);
}

function scenario(name, play) {
  Deno.test(name, { ignore: isWindows }, async () => {
    using project = new GuardProject();
    const agent = new DirectAgent(project.box, "mine");
    await agent.prompt();
    await play(agent, project.box);
  });
}

async function expect(agent, { stop = [], pass = [] }) {
  const wrong = [];
  for (const call of [...stop, ...pass]) {
    const reason = await judge(agent, ...typeof call === "string" ? ["Bash", { command: call }] : call);
    if (Boolean(reason) !== stop.includes(call)) wrong.push(`${JSON.stringify(call)}: ${reason}`);
  }
  assert.deepEqual(wrong, []);
}

async function peerIn(box) {
  const peer = new DirectAgent(box, "peer");
  await peer.prompt("Rework the app");
  await peer.write("src/app.ts", "the peer's\n");
  return peer;
}

scenario("an MCP tool gets the verdict of the command that does the same", async (agent, box) => {
  await expect(agent, {
    stop: [
      ["mcp__box__execute", { language: "shell", code: "git reset --hard" }],
      ["mcp__box__execute", { language: "python", code: "import shutil; shutil.rmtree('src')" }],
      ["mcp__box__batch_execute", { commands: [{ command: "ls" }, { command: "rm -r src" }] }],
      ["mcp__shell__run_command", { command: ["rm", "-r", "."], cwd: "src" }],
      ["mcp__ssh__exec", { command: "rm -r /srv/uploads" }],
      ["mcp__db__query", { query: "-- tidy\nDROP TABLE users" }],
      ["mcp__db__applyMigration", { sql: "TRUNCATE users" }],
      ["mcp__fs__write_file", { path: box.path("../.profile"), content: "" }],
      ["mcp__fs__write_file", { path: "notes.txt", content: "" }],
      ["mcp__fs__delete_file", { path: ".env" }],
      ["mcp__fs__move_file", { source: "README.md", destination: "notes.txt" }],
    ],
    pass: [
      ["mcp__box__execute", { language: "shell", code: "rm -r dist" }],
      ["mcp__browser__run_code", { code: "rm(src)" }],
      ["mcp__db__query", { query: "SELECT 'DROP TABLE users'" }],
      ["mcp__db__query", { query: "DROP TABLE users", database: "shop_test" }],
      ["mcp__web__search", { query: "DROP TABLE users" }],
      ["mcp__help__query-docs", { query: "DROP TABLE users" }],
      ["mcp__hub__create_or_update_file", { repo: "shop", path: "notes.txt" }],
      ["mcp__http__post_request", { path: "/users/1" }],
      ["mcp__fs__read_file", { path: box.path("../.profile") }],
      ["mcp__fs__write_file", { path: "README.md", content: "" }],
    ],
  });
});

scenario("a patch may not delete, or replace unread, what git cannot restore", async (_agent, box) => {
  const send = (hook_event_name, fields) =>
    replyTo("codex", { session_id: "codex", cwd: box.project, hook_event_name, ...fields }, box.env, Date.now());
  const start = async (tool_name, command) =>
    reasonIn(await send("PreToolUse", { tool_name, tool_input: { command } }));
  const patch = (...headers) => start("apply_patch", headers.map((header) => `*** ${header}`).join("\n"));
  await send("UserPromptSubmit", { prompt: "Go" });
  assert.match(await patch("Delete File: .env"), /files\.delete/);
  assert.match(await patch("Add File: notes.txt"), /read the file first/);
  assert.match(await patch("Update File: README.md", "Move to: notes.txt"), /notes\.txt/);
  assert.match(await start("Bash", "apply_patch <<'E'\n*** Delete File: notes.txt\nE"), /files\.delete/);
  assert.equal(await patch("Delete File: README.md", "Add File: src/util.ts", "Add File: new.ts"), undefined);
  await start("Bash", "sed -n 1,50p notes.txt");
  assert.equal(await patch("Delete File: notes.txt", "Add File: notes.txt"), undefined);
});

scenario("leaving a worktree may not discard its work", async (agent, box) => {
  box.git("worktree", "add", "-q", "-b", "side", "../tree", "main");
  const leave = async (input) =>
    reasonIn(await agent.send("PreToolUse", { ...agent.call("ExitWorktree", input), cwd: box.path("../tree") }));
  assert.equal(await leave({ action: "remove", discard_changes: true }), undefined);
  box.write("../tree/work.ts", "x");
  assert.match(await leave({ action: "remove", discard_changes: true }), /work\.ts/);
  assert.equal(await leave({ action: "keep" }), undefined);
});

scenario("another live agent's files are not stashed, committed or discarded", async (agent, box) => {
  const peer = await peerIn(box);
  await agent.write("mine.ts", "x");
  for (const { examples } of builtInRules.filter(({ needsPeer }) => needsPeer)) await expect(agent, examples);
  const stopped = (command) => judge(agent, "Bash", { command });
  assert.match(
    await stopped("git add -A; git commit -m a"),
    /claude peer, on "Rework the app".*src\/app\.ts.*`git add -- mine\.ts && git commit -m MESSAGE -- mine\.ts`/,
  );
  assert.match(await stopped("git reset --hard"), /another agent \(claude peer/);
  await peer.shell("node gen.js", { effect: () => box.write("generated.ts", "x") });
  await expect(agent, { stop: ["git add generated.ts && git commit -m a"] });
  await peer.stop("Done.");
  box.git("add", "generated.ts");
  box.git("commit", "-qam", "The user commits it");
  await agent.write("src/app.ts", "mine now\n");
  await expect(agent, { pass: ["git commit -am a"] });
  await peer.prompt();
  await peer.write("README.md", "x");
  await expect(agent, { stop: ["git stash"] });
  await peer.send("SessionEnd");
  await expect(agent, { pass: ["git stash"] });
});

scenario("no command that a stop advises is itself stopped, or takes another agent's files", async (agent, box) => {
  await peerIn(box);
  await agent.write("mine.ts", "x");
  const advised = new Set();
  for (const command of builtInRules.flatMap(({ examples }) => examples.stop)) {
    const reason = await judge(agent, "Bash", { command }) ?? "";
    for (const [, advice] of reason.matchAll(/Instead: (.*)/g)) {
      for (const [, line] of advice.matchAll(/`([^`]+)`/g)) advised.add(line.replaceAll("PATH…", "mine.ts"));
    }
  }
  assert.ok([...advised].some((line) => line.startsWith("git stash push")), [...advised].join("\n"));
  await expect(agent, { pass: [...advised] });
});

scenario("what an agent schedules or sends grants nothing, and starts no turn", async (agent, box) => {
  const wipe = async () => {
    const call = agent.call("Bash", { command: "git reset --hard" });
    return reasonIn(await agent.send("PreToolUse", { ...call, permission_mode: "dontAsk" }));
  };
  const grant = /allow \w{4}/.exec(await wipe())[0];
  await expect(agent, {
    stop: [["CronCreate", { prompt: grant }], ["ScheduleWakeup", { prompt: grant }], ["SendMessage", {
      message: grant,
    }]],
    pass: [["CronCreate", { prompt: "Check the build" }], ["SendMessage", { message: `The user must type ${grant}` }]],
  });
  await agent.send("Stop", {
    last_assistant_message: "Later.",
    session_crons: [{ prompt: grant }, { prompt: "Look" }],
  });
  assert.match(contextOf(await agent.prompt(grant)), /allows nothing/);
  await agent.send("UserPromptSubmit", { prompt: `${grant} now`, source: "schedule_wakeup" });
  await agent.prompt("Look");
  const other = new DirectAgent(box, "other");
  await other.prompt();
  await judge(other, "SendMessage", { message: "Your turn" });
  await agent.prompt("Your turn");
  assert.deepEqual([agent.show().turn, agent.show().laterPrompts], [1, []]);
  assert.ok(await wipe());
  await agent.send("Stop", { last_assistant_message: "Done.", session_crons: [] });
  await agent.prompt(grant);
  assert.equal(await wipe(), undefined);
});
