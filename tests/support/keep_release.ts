// Records what this version stores and installs, for later versions to open: `deno task keep`, once per release.
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { hosts } from "../../adapters/hosts.ts";
import { settingsPath } from "../../install/target.ts";
import { version } from "../../lib/base/version.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { Agent, GOOD_REPORT } from "./agent.ts";
import { initNodeProject } from "./project.ts";
import { binary, Sandbox } from "./sandbox.ts";
import { startServer } from "./server.ts";

const dir = join(repoRoot, "tests/fixtures/releases", version);
if (fs.existsSync(dir)) throw new Error(`${dir} exists, and a release's fixture is never rewritten.`);
fs.mkdirSync(dir, { recursive: true });
const keep = (name, text) => fs.writeFileSync(join(dir, name), text);

using box = new Sandbox();
initNodeProject(box);
keep(
  "config.jsonc",
  box.read(box.configure({
    report: { mode: "auto", style: "sections", card: "decisions" },
    tests: { mode: "auto", commands: ["./verify"], ignore: ["**/*.md"] },
    guard: {
      mode: "block",
      writeRoots: ["~/notes"],
      disable: ["git.expire"],
      wrappers: ["with-env"],
      locks: ["db/**"],
      rules: [{ id: "a.b", command: "a b", loss: "c", instead: "d" }],
    },
    secrets: { mode: "mask", ignore: ["PUBLIC_KEY"] },
    footer: "auto",
    notify: { command: ["sh", "-c", ":"], afterSeconds: 90 },
    retention: { days: 36_500, logDays: 36_500 },
  })),
);

box.write("notes.md", "As the user had it\n");
const claude = new Agent(box, { id: "owing" });
claude.prompt();
claude.write("src/sum.js");
claude.shell("node notes.js", { effect: () => box.write("notes.md", "As the agent left it\n") });
claude.stop("Done.");
claude.shell("npm test");
claude.stop(`${GOOD_REPORT}\n\n## ⏳ PENDING\n**you: add the mail key**\n\nIt goes in the dashboard.`);
const codex = new Agent(box, { id: "stopped", host: "codex" });
codex.prompt();
codex.write("../outside.md");

box.write("draft.md", "As the user had it\n");
const undone = new Agent(box, { id: "undone" });
undone.prompt();
undone.shell("node draft.js", { effect: () => box.write("draft.md", "As the script left it\n") });
undone.stop(`${GOOD_REPORT}\n\n## ⏳ PENDING\n**you: read the draft**\n\nIt is short.`);
box.json(["undo", "undone", "--yes"]);
box.json(["inbox", "--dismiss", "undone"]);
box.json(["reply", "stopped", "Leave the schema alone", "--queue"]);
box.json(["lock", "test"]);
{
  await using server = await startServer(box);
  await server.pair();
  keep("device.json", JSON.stringify({ token: server.token }));
}
// A code of the guard lasts only a day.
keep("inbox.json", JSON.stringify(box.json(["inbox", "--all"]).filter(({ reason }) => reason !== "guard"), null, 2));
for (const name of ["kept", "locks", "page/devices"]) {
  fs.cpSync(join(box.state, name), join(dir, name), { recursive: true });
}

// Reading folds the journal into the store.
keep("history.json", JSON.stringify(box.json(["history"]), null, 2));
fs.cpSync(join(box.state, "checkpoints"), join(dir, "checkpoints"), { recursive: true });
const db = new DatabaseSync(join(box.state, "handback.db"));
db.exec("PRAGMA wal_checkpoint(TRUNCATE)");
db.close();
fs.copyFileSync(join(box.state, "handback.db"), join(dir, "handback.db"));
keep("log.jsonl", box.run(["log", "export"]).stdout);
keep("log.pub", box.run(["log", "key"]).stdout);
keep("show.json", JSON.stringify(["owing", "stopped"].map((id) => box.json(["show", id])), null, 2));

for (const [name, host] of Object.entries(hosts)) {
  box.run(["install", "--host", name]);
  const file = settingsPath((await host.settings()).settings, "user", box.project, box.env);
  keep(
    `${name}.${file.endsWith(".json") ? "json" : "txt"}`,
    box.read(file).replaceAll(binary, "/usr/local/bin/handback"),
  );
}
