// The commands `history` and `diff`.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { hasTmux, openTerminal } from "../hosts/rig/terminal.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent } from "../support/agent.ts";
import { findProgram, launcher } from "../support/sandbox.ts";
import { lines, rename, scriptTurn, treeOf, ungatedSandbox } from "../support/undo.ts";

Deno.test("history lists every agent's turns, newest first, under ids and names that it accepts", () => {
  using box = ungatedSandbox();
  box.initRepo();
  assert.deepEqual([box.json(["history"]), box.run(["history"]).stdout], [[], "No turn has been recorded yet.\n"]);
  box.git("worktree", "add", "-q", "-b", "taxes", "../other");
  const first = new Agent(box, { id: "019b3c41-aaaa" });
  const second = new Agent(box, { id: "019b3c41-bbbb", host: "codex", cwd: box.path("../other") });
  scriptTurn(first, () => (box.write("a.txt", "a\n"), box.git("add", "-A"), box.git("commit", "-qm", "Add a")), "One");
  scriptTurn(second, () => box.write("../other/b.txt", "b\n"), "Use API_TOKEN=hunter2hunter2 \x1b[31m");
  first.prompt("Three");

  const rows = box.json(["history"]);
  assert.deepEqual(rows.map(({ host, turn, changed, commits, open }) => [host, turn, changed, commits.length, open]), [
    ["claude", 2, [], 0, true],
    ["codex", 1, ["b.txt"], 0, false],
    ["claude", 1, ["a.txt"], 1, false],
  ]);
  assert.deepEqual([rows[2].prompt, rows[2].headline], ["One", "The greeting is in place"]);
  const { stdout } = box.run(["history"]);
  assert.match(stdout, /claude 019b3c41-a +turn 1 .* 1 file, 1 commit +One → The greeting is in place/);
  assert.doesNotMatch(stdout + JSON.stringify(rows), /hunter2|\x1b/);
  for (const name of [rows[1].shortId, "taxes", "other"]) assert.deepEqual(box.json(["history", name]), [rows[1]]);
  assert.deepEqual(box.json(["history", "--since", "1h30m"]), rows);
  assert.deepEqual(box.json(["history", "--since", "0s"]).filter(({ open }) => !open), []);
  for (const args of [["--since", "lunch"], ["nobody"], ["019b"]]) {
    assert.equal(box.run(["history", ...args]).status, 2);
  }
  assert.deepEqual(box.json(["show", first.id, "--turn", "1"]).changed, ["a.txt"]);
});

Deno.test("diff is a patch of one turn, of all or of a path, without the user's uncommitted work", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": lines(), "gone.txt": "gone", "crlf.txt": "a\r\nb\r\n" });
  box.write("a.txt", lines({ 1: "mine" }));
  const agent = new Agent(box);
  scriptTurn(agent, () => {});
  assert.deepEqual(box.run(["diff"]), { status: 0, stdout: "", stderr: "No file was changed in turn 1.\n" });
  const before = treeOf(box.project);
  scriptTurn(agent, () => {
    box.write("a.txt", lines({ 1: "mine", 9: "two" }));
    box.write("crlf.txt", "a\r\nc\r\n");
    fs.rmSync(box.path("gone.txt"));
  });
  scriptTurn(agent, () => (box.write("src/né w.txt", "three\n"), box.write("empty", "")));
  scriptTurn(agent, () => {});
  const diff = (...args) => box.run(["diff", ...args]).stdout;
  assert.match(diff("--stat"), /^ empty .*\n src\/né w\.txt \| \+1 -0\n 2 files changed, \+1 -0\n$/);
  assert.deepEqual(diff("--turn", "2", "--", "a.txt").match(/^[-+]\w.*/gm), ["-line 9", "+two"]);
  assert.equal(box.run(["diff", "--all", "--turn", "2"]).status, 2);
  box.git("apply", "--reverse", box.write("../all.patch", diff("--all")));
  assert.deepEqual(treeOf(box.project), before);
});

Deno.test("diff sums up binary files, and never shows a secret file, even under a new name", () => {
  using box = ungatedSandbox();
  box.initRepo({ ".gitignore": ".env*\n", "deploy.pem": "hunter2 1\n", "logo.png": "\0a" });
  box.write(".env", "KEY=hunter2 2\n");
  box.write(".env.local", "KEY=hunter2 3\n");
  scriptTurn(new Agent(box), () => {
    for (const name of ["deploy.pem", ".env", "prod.env"]) box.write(name, "KEY=hunter2 4\n");
    rename(box, ".env.local", "settings.bak");
    box.write("logo.png", "\0abc");
    box.write("a.txt", "a\n");
  });
  const { stdout } = box.run(["diff"]);
  assert.doesNotMatch(stdout, /hunter2/);
  assert.match(stdout, /^# \.env: changed; .*never shown.*^# logo\.png: changed; binary, 2 to 4 bytes$/ms);
  box.git("apply", "--reverse", box.write("../turn.patch", stdout));
  assert.equal(fs.existsSync(box.path("a.txt")), false);
});

Deno.test("diff shows what an agent that is still working has changed so far", () => {
  using box = ungatedSandbox();
  box.initRepo();
  const agent = new Agent(box);
  agent.prompt();
  const call = agent.call("Bash", { command: "node codemod.js" });
  agent.send("PreToolUse", call);
  box.write("a.txt", "so far\n");
  assert.match(box.run(["diff"]).stdout, /^\+so far$/m);
  box.write("b.txt", "later\n");
  agent.finish(call);
  agent.stop("Done.");
  assert.deepEqual(agent.show().changed, ["a.txt", "b.txt"]);
});

Deno.test("at a terminal diff is coloured and paged, and a file cannot drive it", { ignore: !hasTmux }, async () => {
  using box = ungatedSandbox();
  box.initRepo();
  scriptTurn(new Agent(box), () => box.write("a.txt", "new \x1b]0;title\x07line\n"));
  const open = (PAGER) =>
    openTerminal(box, {
      argv: ["sh", "-c", '"$@"; read end', "sh", ...launcher, "diff"],
      env: { ...box.env, PAGER, NO_COLOR: "" },
      cwd: box.project,
    });
  const paged = box.write("../paged", "");
  await using _paging = open(`${findProgram("cat")} > ${paged}`);
  await waitUntil(() => box.read(paged).includes("line"), () => "the pager");
  assert.match(box.read(paged), /\x1b\[32m\+new [^\x1b\x07]*line/);
  await using withoutPager = open("no-such-pager");
  await withoutPager.waitFor(/\+new .*line/);
});
