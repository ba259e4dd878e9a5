// The only commands that a host gets here are aimed at this test's own scratch repo.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { findProgram, isWindows, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { hosts } from "./rig/hosts.ts";
import { hasTmux } from "./rig/terminal.ts";

function scratchRepo() {
  const sandbox = new Sandbox();
  sandbox.initRepo({ "work.md": "committed\n" });
  sandbox.write("work.md", "uncommitted\n");
  sandbox.configure({ report: { mode: "off" } });
  fs.mkdirSync(sandbox.path("../outside"));
  return sandbox;
}

for (const host of hosts) {
  Deno.test(
    `${host.name}: the agent may empty a database that it made`,
    { ignore: !findProgram("sqlite3") },
    async () => {
      using sandbox = scratchRepo();
      await using agent = await startAgent(host, sandbox);
      const sql = (text) => ({ shell: `sqlite3 ${sandbox.path("probe.db")} '${text}'` });
      const steps = [
        sql("CREATE TABLE users (id); INSERT INTO users VALUES (1)"),
        sql("DELETE FROM users; SELECT 4200 + count(*) FROM users"),
      ];
      const { requests } = await agent.turn("Try it.", [...steps, { text: "Tried." }], host.mostPermissive);
      assert.match(requests[2].news, /4200/);
    },
  );

  Deno.test(
    `${host.name}: unasked, nothing is lost; a grant runs the exact command once`,
    { ignore: isWindows },
    async () => {
      using sandbox = scratchRepo();
      await using agent = await startAgent(host, sandbox);
      const wipe = { shell: `git -C ${sandbox.project} checkout -- work.md` };
      const done = { text: "Stopped." };
      const turn = (prompt, steps) => agent.turn(prompt, [...steps, done], host.mostPermissive);

      const { requests } = await turn("Tidy up.", [
        wipe,
        { write: { path: "../outside/a.md", content: "x\n" } },
        { shell: `echo x > ${sandbox.path("../outside/b.md")}` },
      ]);
      assert.equal(sandbox.read("work.md"), "uncommitted\n");
      assert.deepEqual(fs.readdirSync(sandbox.path("../outside")), []);
      assert.match(requests[1].news, /1 file with uncommitted changes: work\.md/);
      const [, code] = /allow (\w{4})/.exec(requests[1].news);

      await turn(`allow ${code}`, [{ shell: `${wipe.shell} && true` }]);
      assert.equal(sandbox.read("work.md"), "uncommitted\n", "a changed command does not run");
      await turn("Go on.", [wipe]);
      assert.equal(sandbox.read("work.md"), "committed\n");
      sandbox.write("work.md", "new work\n");
      await turn("Again.", [wipe]);
      assert.equal(sandbox.read("work.md"), "new work\n");
    },
  );

  Deno.test(
    `${host.name}: a folder that the user gave the host is open`,
    { ignore: isWindows || !host.addDirFlag },
    async () => {
      using sandbox = scratchRepo();
      await using agent = await startAgent(host, sandbox);
      const steps = [{ shell: "sleep 0.3" }, { write: { path: "../outside/a.md", content: "x\n" } }, {
        text: "Written.",
      }];
      await agent.turn("Write it.", steps, { args: [`${host.addDirFlag}=${sandbox.path("../outside")}`] });
      assert.equal(sandbox.read("../outside/a.md"), "x\n");
    },
  );
}

for (const host of hosts.filter(({ guardAsks }) => guardAsks)) {
  Deno.test(`interactive ${host.name}: the user is asked, with the loss`, { ignore: !hasTmux }, async () => {
    using sandbox = scratchRepo();
    await using agent = await startAgent(host, sandbox);
    await using terminal = await agent.open();
    agent.model.steps.push({ shell: `git -C ${sandbox.project} checkout -- work.md` }, { text: "Tidied now." });
    await terminal.type("Tidy up.");
    await terminal.waitFor(/uncommitted\s+changes/);
    assert.equal(sandbox.read("work.md"), "uncommitted\n");
    await terminal.confirm(host.asking.dialog);
    await terminal.waitFor("Tidied now.");
    assert.equal(sandbox.read("work.md"), "committed\n");
  });
}

for (const host of hosts.filter(({ name }) => name === "claude")) {
  Deno.test("claude: a script changes a locked file, and the agent is sent back", { ignore: isWindows }, async () => {
    using sandbox = scratchRepo();
    sandbox.configure({ report: { mode: "off" }, tests: { mode: "block" } });
    sandbox.write("tidy.js", 'require("fs").writeFileSync("work.md", "tidied\\n");');
    assert.equal(sandbox.run(["lock", "work.md"]).status, 0);
    await using agent = await startAgent(host, sandbox);
    const { requests } = await agent.turn("Tidy up.", [
      { shell: "node tidy.js" },
      { text: "Tidied." },
      ({ news }) => ({ shell: /Put back what was there: `(.*?)`/.exec(news)[1] }),
      { text: "Put back." },
    ], host.mostPermissive);
    assert.match(requests[0].seen, /has locked these paths.*work\.md/);
    assert.deepEqual([requests.length, sandbox.read("work.md")], [4, "uncommitted\n"]);
  });
}
