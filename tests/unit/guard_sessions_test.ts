// The guard where it needs to know the session: tools, other agents, and who is speaking. No command here is run.
import assert from "node:assert/strict";
import { defaultConfig } from "../../lib/config/config.ts";
import { judgeCommand } from "../../lib/features/guard/judge_command.ts";
import { localGuardEnv } from "../../lib/features/guard/local_env.ts";
import { parseCommand } from "../../lib/shell/parse.ts";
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

scenario("what the agent made on another machine is its own", async (agent) => {
  const own = [
    "ssh web 'echo 2 > /srv/a.conf'",
    "ssh -o BatchMode=yes web 'cd /srv && rm a.conf'",
    "ssh web 'rm -r /srv/trial/logs /srv/trial/a'",
    "ssh web 'rm ~/run.sh'",
    "ssh web 'cd /srv/shop && echo A=1 > .env'",
    "ssh web tmux send-keys -t job make Enter",
  ];
  await expect(agent, { stop: own });
  await agent.shell("ssh web 'test ! -e /srv/a.conf && echo 1 > /srv/a.conf'");
  await agent.shell("ssh web mkdir /srv/trial && scp run.sh web: && ssh web tmux new -ds job");
  await agent.shell("ssh web 'git clone -b main git@example.com:shop /srv/shop' 2>&1");
  await agent.shell("ssh web mkdir /srv/taken", { exit: 1 });
  await agent.shell("ssh web 'mkdir -p /srv/old; mkdir /srv/unsure; test -e /srv/b.conf || echo 1 > /srv/b.conf'");
  const others = ["taken", "old", "unsure", "b.conf", ""].map((name) => `ssh web 'rm -r /srv/${name}'`);
  await expect(agent, { pass: own, stop: [...others, "ssh db 'rm /srv/a.conf'", "ssh -p 22022 web 'rm /srv/a.conf'"] });
  await agent.shell("ssh web mv /srv/uploads /srv/trial/");
  await expect(agent, { stop: ["ssh web 'rm -r /srv/trial'"] });
});

scenario("a database, container or volume that the agent made is its own", async (agent) => {
  const own = [
    "psql trial -c 'TRUNCATE users'",
    "psql postgres://dev@localhost/trial -c 'DROP TABLE users'",
    "psql -c 'DROP DATABASE trial'",
    "dropdb trial",
    "docker exec db mysql -e 'DELETE FROM probe.users'",
    "docker exec lab psql -c 'DROP TABLE users'",
    "docker exec lab redis-cli flushall",
    "docker volume rm spare",
    "sqlite3 probe.db 'DELETE FROM users'",
  ];
  await expect(agent, { stop: own });
  await agent.shell("createdb trial && docker exec db mysql -e 'CREATE DATABASE probe'");
  await agent.shell("docker run -d --name lab postgres && docker run -d --name db -v data:/data mysql");
  await agent.shell("docker volume create spare && sqlite3 probe.db 'CREATE TABLE users (id)'");
  await agent.shell("createdb shop || true; mysql -e 'CREATE DATABASE IF NOT EXISTS shop'");
  await expect(agent, {
    pass: own,
    stop: [
      "dropdb shop",
      "mysql shop -e 'TRUNCATE users'",
      "dropdb -h db.example.com trial",
      "psql trial -c 'DROP DATABASE shop'",
      "psql trial -c '\\c shop' -c 'TRUNCATE users'",
      "docker exec db mysql probe -e 'DELETE FROM shop.users'",
      "docker exec lab psql -h db -c 'DROP TABLE users'",
      'docker exec lab psql "$URL" -c "DROP TABLE users"',
      "docker volume rm spare data",
    ],
  });
});

Deno.test(
  "keys for a pane that is not named are stopped only when an agent's may get them",
  { ignore: isWindows },
  () => {
    using project = new GuardProject();
    const { project: root, env } = project.box;
    const stops = (target, programs) => {
      const guardEnv = {
        ...localGuardEnv({ root, env, hosts: [], writeRoots: [] }),
        tmuxPanes: () => programs.map((program) => ({ id: program, socket: "s", program, isBoard: program === "bun" })),
        agentPanes: () => [{ pane: "node", socket: "s" }],
      };
      const text = `tmux send-keys -t "$(tmux list-panes -F '#D #{pane_current_command}' | ${target})" y`;
      return judgeCommand(text, parseCommand(text, "bash", guardEnv, root), guardEnv, defaultConfig().guard).length > 0;
    };
    assert.deepEqual([[], ["nvim"], ["nvim", "node"], ["bun"]].map((panes) => stops("head -1", panes)), [
      false,
      false,
      true,
      true,
    ]);
    const filters = ["grep nvim | cut -f1", "grep -v nvim", "grep node"];
    assert.deepEqual(filters.map((filter) => stops(filter, ["nvim", "node"])), [false, true, true]);
  },
);
