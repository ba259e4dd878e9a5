// Records a release's interface, and its store with sessions in mid-turn. It needs a build that spools its events:
// HANDBACK_TEST_TARGET=path/to/handback deno run -A --no-check tests/support/keep_upgrade.ts
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { repoRoot } from "../../scripts/bun.ts";
import { Agent, codeIn, GOOD_REPORT } from "./agent.ts";
import { readCommands, readJsonFields } from "./interface.ts";
import { makeRepos, pause, type Recording, TICK_MS } from "./mid_turn.ts";
import { FAILING, PASSING } from "./project.ts";
import { Sandbox } from "./sandbox.ts";

using box = new Sandbox();
const [version] = /\d+\.\d+\.\d+/.exec(box.run(["--version"]).stdout);
const dir = join(repoRoot, "tests/fixtures/upgrades", version);
if (fs.existsSync(dir)) throw new Error(`${dir} exists, and a release's fixture is never rewritten.`);

const writes: Recording["writes"] = [];
const stopped = { session: "guard-code", command: "git reset --hard", code: "" };
const EDITED = `${PASSING}// Edited.\n`;

function edit(agent, content = EDITED, name = "src/sum.js") {
  const path = `${agent.id}/${name}`;
  const call = agent.call("Write", { file_path: join(box.home, path), content });
  agent.send("PreToolUse", call);
  pause(TICK_MS);
  box.write(join(box.home, path), content);
  writes.push({ at: Date.now(), path, content });
  agent.send("PostToolUse", { ...call, tool_response: {} });
}

function begin(agent, command, input = {}) {
  const call = agent.call("Bash", { command, ...input }, { tool_use_id: "open" });
  agent.send("PreToolUse", call);
  return call;
}

const WITH_STORE = {
  "untested": edit,
  "open-call": (agent) => begin(agent, "node gen.js"),
  "open-run": (agent) => (edit(agent), begin(agent, "npm test")),
  "stale-pass": (agent) => (edit(agent), agent.shell("npm test"), edit(agent, FAILING)),
  "fresh-pass": (agent) => (edit(agent), agent.shell("npm test")),
  "failed-run": (agent) => (edit(agent, FAILING), agent.shell("npm test", { exit: 1 })),
  "sent-back": (agent) => ["one", "two"].forEach((name) => (edit(agent, `${name}();\n`), agent.stop(GOOD_REPORT))),
  "background-run"(agent) {
    edit(agent);
    const call = begin(agent, "npm test", { run_in_background: true });
    agent.send("PostToolUse", { ...call, tool_response: { backgroundTaskId: "task" } });
  },
  "guard-code"(agent) {
    box.write(join(agent.cwd, "README.md"), "The user's own.\n");
    writes.push({ at: Date.now(), path: `${agent.id}/README.md`, content: "The user's own.\n" });
    stopped.code = codeIn(agent.shell(stopped.command, { fields: { permission_mode: "dontAsk" } }));
  },
  "permission-wait": (agent) =>
    agent.send("PermissionRequest", { ...begin(agent, "make deploy"), tool_use_id: undefined }),
  "fourth-turn"(agent) {
    edit(agent);
    agent.shell("npm test");
    agent.stop(GOOD_REPORT);
    agent.prompt("What does it do?");
    agent.stop("It adds.");
    agent.prompt("Add a product");
    edit(agent, "exports.product = (a, b) => a * b;\n", "src/product.js");
    agent.shell("npm test");
    agent.stop(GOOD_REPORT);
    agent.prompt("Now the readme");
    edit(agent, "# Sums and products\n", "README.md");
  },
};
const WHILE_LOCKED = {
  "spooled-edit": edit,
  "spooled-pass": (agent) => (edit(agent), agent.shell("npm test")),
  "spooled-stale-pass": (agent) => (agent.shell("npm test"), edit(agent, FAILING)),
};

const files = {
  "README.md": "# Sums\n",
  "package.json": JSON.stringify({ name: "sums", scripts: { test: "node --test" } }),
  "src/sum.js": PASSING,
  "test/sum.test.js": 'require("node:test")("adds", () => {});\n',
};
const sessions = Object.keys({ ...WITH_STORE, ...WHILE_LOCKED });
const head = makeRepos(box, files, sessions);
const agents = Object.fromEntries(sessions.map((id) => [id, new Agent(box, { id, cwd: join(box.home, id) })]));
for (const agent of Object.values(agents)) {
  agent.start();
  agent.prompt("Change the sums");
}
for (const [id, play] of Object.entries(WITH_STORE)) play(agents[id]);

box.expectErrors(/locked/);
const db = new DatabaseSync(join(box.state, "handback.db"));
db.exec("BEGIN IMMEDIATE");
for (const [id, play] of Object.entries(WHILE_LOCKED)) play(agents[id]);
db.exec("ROLLBACK; PRAGMA wal_checkpoint(TRUNCATE)");
db.close();

for (const name of ["handback.db", "spool"]) {
  fs.cpSync(join(box.state, name), join(dir, "state", name), { recursive: true });
}
const recording: Recording = { dir: box.dir, files, head, sessions, writes, stopped };
fs.writeFileSync(join(dir, "recording.json"), `${JSON.stringify(recording, null, 2)}\n`);
fs.writeFileSync(join(dir, "commands.txt"), `${readCommands().join("\n")}\n`);
fs.writeFileSync(join(dir, "json-fields.txt"), `${readJsonFields().join("\n")}\n`);
