// What each release stored and installed must work with this version.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { hosts } from "../../adapters/hosts.ts";
import { settingsPath } from "../../install/target.ts";
import { fingerprint } from "../../lib/base/fingerprint.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { Agent } from "../support/agent.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";

const releases = join(repoRoot, "tests/fixtures/releases");

for (const version of fs.readdirSync(releases)) {
  const kept = (name) => join(releases, version, name);

  Deno.test(`the config, store and log of ${version} open whole, and its sessions go on`, () => {
    using box = new Sandbox();
    // A fixture holds no private key.
    box.expectErrors(/the log has a new key/);
    box.write("../.config/handback/config.jsonc", fs.readFileSync(kept("config.jsonc")));
    box.write(join(box.state, "handback.db"), fs.readFileSync(kept("handback.db")));
    assert.deepEqual(box.json(["config"]).warnings, []);
    for (const view of JSON.parse(fs.readFileSync(kept("show.json"), "utf8"))) {
      // The kept store has POSIX paths, which Windows shows in full.
      if (isWindows) delete view.changed;
      assert.partialDeepStrictEqual(box.json(["show", view.session]), view);
    }
    assert.ok(box.json(["inbox"]).some(({ title }) => title === "you: add the mail key"));
    for (const file of [[kept("log.jsonl")], []]) {
      assert.equal(box.run(["log", "verify", ...file, "--key", kept("log.pub")]).status, 0);
    }

    const agent = new Agent(box, { id: "owing" });
    agent.prompt();
    agent.shell("git push");
    assert.equal(agent.stop("Did it.").decision, "block");
    assert.deepEqual(agent.show().answers, ["Did it."]);
  });

  if (fs.existsSync(kept("checkpoints"))) {
    Deno.test(`the history and checkpoints of ${version} open whole`, { ignore: isWindows }, () => {
      using box = new Sandbox();
      box.write("../.config/handback/config.jsonc", fs.readFileSync(kept("config.jsonc")));
      box.write(join(box.state, "handback.db"), fs.readFileSync(kept("handback.db")));
      fs.cpSync(kept("checkpoints"), join(box.state, "checkpoints"), { recursive: true });
      assert.partialDeepStrictEqual(box.json(["history"]), JSON.parse(fs.readFileSync(kept("history.json"), "utf8")));
      assert.match(box.run(["diff", "owing"]).stdout, /-As the user had it\n\+As the agent left it/);
    });

    Deno.test(`the OpenCode plugin of ${version} is known as ours`, () => {
      using box = new Sandbox();
      const file = box.write("../.config/opencode/plugins/handback.ts", fs.readFileSync(kept("opencode.txt")));
      assert.equal(box.run(["uninstall", "--host", "opencode"]).status, 0);
      assert.equal(fs.existsSync(file), false);
    });
  }

  if (fs.existsSync(kept("kept"))) {
    Deno.test(`the inbox, notes, kept files, locks and devices of ${version} open whole`, {
      ignore: isWindows,
    }, async () => {
      using box = new Sandbox();
      box.initRepo();
      box.expectErrors(/the log has a new key/);
      box.write("../.config/handback/config.jsonc", fs.readFileSync(kept("config.jsonc")));
      box.write(join(box.state, "handback.db"), fs.readFileSync(kept("handback.db")));
      for (const name of ["kept", "page"]) fs.cpSync(kept(name), join(box.state, name), { recursive: true });
      // The file is named for the project's folder.
      const locks = fs.readFileSync(kept(join("locks", fs.readdirSync(kept("locks"))[0])));
      box.write(join(box.state, "locks", `${fingerprint(box.path(".git"))}.json`), locks);

      assert.partialDeepStrictEqual(box.json(["inbox", "--all"]), JSON.parse(box.read(kept("inbox.json"))));
      assert.match(box.run(["lock"]).stdout, /^locked +test$/m);
      assert.match(JSON.stringify(new Agent(box, { id: "stopped", host: "codex" }).prompt()), /Leave the schema alone/);
      assert.match(box.run(["doctor"]).stdout, /1 file.*kept|kept.*1 file/i);
      await using server = await startServer(box);
      assert.equal((await server.send("/api/board", JSON.parse(box.read(kept("device.json"))))).status, 200);
    });
  }

  Deno.test(`the hook entries of ${version} are this version's too, so the hosts' trust holds`, async () => {
    for (const [name, host] of Object.entries(hosts).filter(([name]) => fs.existsSync(kept(`${name}.json`)))) {
      using box = new Sandbox();
      const file = settingsPath((await host.settings()).settings, "user", box.project, box.env);
      const withoutProgram = (text) => text.replace(/"command": ".* hook /g, '"command": "hook ');
      box.write(file, fs.readFileSync(kept(`${name}.json`)));
      assert.equal(box.run(["install", "--host", name]).status, 0);
      const [now, then] = [file, kept(`${name}.json`)].map((path) => JSON.parse(withoutProgram(box.read(path))).hooks);
      for (const [event, entries] of Object.entries(then)) {
        assert.deepEqual(now[event].slice(0, entries.length), entries, name);
      }
      box.run(["uninstall", "--host", name]);
      assert.doesNotMatch(box.read(file), / hook /);
    }
  });
}
