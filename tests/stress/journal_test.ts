import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { journalFile } from "../../lib/base/paths.ts";
import { mayHaveUnread } from "../../lib/store/journal.ts";
import { openStore } from "../../lib/store/store.ts";
import { Agent } from "../support/agent.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

/** Moves the journal aside and back without end. */
const ROTATOR = `const [file] = Deno.args; console.log();
  for (;;) { Deno.renameSync(file, file + ".old"); Deno.renameSync(file + ".old", file); }`;

Deno.test(
  "a journal that is rotated while it is read without the lock is no error",
  { ignore: isWindows },
  async () => {
    using box = new Sandbox();
    const agent = new Agent(box);
    agent.prompt();
    agent.shell("node build.js");
    const store = openStore(box.state);
    assert.equal(mayHaveUnread(store), true);
    const rotator = spawn(process.execPath, ["eval", ROTATOR, journalFile(box.state)]);
    try {
      await once(rotator.stdout, "data");
      assert.doesNotThrow(() => Array.from({ length: 3000 }, () => mayHaveUnread(store)));
    } finally {
      rotator.kill("SIGKILL");
      await once(rotator, "close");
      store.close();
    }
  },
);
