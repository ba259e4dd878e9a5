// The step from the store's format 1 is all or nothing, and ends the same however it is troubled.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { repoRoot } from "../../scripts/bun.ts";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { restoreMidTurn } from "../support/mid_turn.ts";
import { canMount, ownDisk } from "../support/own_disk.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: isWindows };

/** Sessions of 0.1.0 in mid-turn, with a spool. `rewind` brings that state back. */
function oldStore(box) {
  // A fixture holds no private key.
  box.expectErrors(/the log has a new key/);
  const { sessions } = restoreMidTurn(box, join(repoRoot, "tests/fixtures/upgrades/0.1.0"));
  const copy = join(box.dir, "format-1");
  fs.cpSync(box.state, copy, { recursive: true });
  const rewind = () => {
    const faults = join(box.state, "faults.jsonl");
    // The sandbox looks for them at its end.
    if (fs.existsSync(faults)) fs.appendFileSync(join(box.dir, "faults.jsonl"), fs.readFileSync(faults));
    fs.rmSync(box.state, { recursive: true });
    fs.cpSync(copy, box.state, { recursive: true });
  };
  const view = () =>
    Object.fromEntries(
      sessions.filter((id) => /spooled|pass$|sent-back/.test(id)).map((id) => {
        const { prompt, answers, runs, changed, blocks } = box.json(["show", id]);
        return [id, { prompt, answers, changed, blocks, runs: runs.map(({ outcome }) => outcome) }];
      }),
    );
  const expected = view();
  rewind();
  return { copy, rewind, assertWhole: () => assert.deepEqual(view(), expected) };
}

function prompt(box, id) {
  const agent = new Agent(box, { id });
  const child = box.start(["hook", "claude"], { env: agent.env });
  child.stdin.on("error", () => {}).end(JSON.stringify(agent.payload("UserPromptSubmit", { prompt: id })));
  return { child, end: Promise.all([text(child.stdout), once(child, "close")]) };
}

/** Looks at a copy, since opening the store would tidy up after the killed hook. */
function progressOf(box) {
  const copy = join(box.dir, "look");
  fs.rmSync(copy, { recursive: true, force: true });
  fs.cpSync(box.state, copy, { recursive: true });
  const db = new DatabaseSync(join(copy, "handback.db"));
  try {
    assert.equal(db.prepare("PRAGMA integrity_check").get().integrity_check, "ok");
    const format = db.prepare("PRAGMA user_version").get().user_version;
    assert.equal(db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'turns'").all().length, format === 1 ? 0 : 1);
    return format === 1 ? "converting" : fs.existsSync(join(copy, "spool")) ? "removing the spool" : "done";
  } finally {
    db.close();
  }
}

Deno.test("a migration that is killed at any point is finished by the next event", posix, async () => {
  using box = new Sandbox();
  const { rewind, assertWhole } = oldStore(box);
  const caught = new Set();
  for (let round = 0; round < 8 || (!caught.has("converting") && round < 40); round++) {
    rewind();
    // First when the store is opened or written, then when a spool file goes.
    const [dir, count] = round % 2 === 0 ? [box.state, 1 + round % 8] : [join(box.state, "spool"), 1 + round % 8];
    let events = 0;
    const watcher = fs.watch(dir, () => ++events >= count && child.kill("SIGKILL"));
    const { child, end } = prompt(box, "killed");
    await end;
    watcher.close();
    const progress = progressOf(box);
    if (progress !== "done") caught.add(progress);
    assert.deepEqual(new Agent(box, { id: "next" }).prompt(), {});
    assertWhole();
  }
  assert.ok(caught.has("converting"));
});

Deno.test("16 hooks that race to migrate do it once, and each one's event is kept", posix, async () => {
  using box = new Sandbox();
  const { rewind, assertWhole } = oldStore(box);
  const ids = Array.from({ length: 16 }, (_, n) => `racer-${n}`);
  for (let round = 0; round < 2; round++) {
    rewind();
    const ends = await Promise.all(ids.map((id) => prompt(box, id).end));
    assert.deepEqual(ends, ids.map(() => ["{}\n", [0, null]]));
    assertWhole();
    const prompts = box.json(["history"]).map(({ prompt }) => prompt);
    assert.deepEqual(prompts.filter((text) => ids.includes(text)).sort(), ids.toSorted());
  }
});

Deno.test(
  "a migration on a full disk traps no agent, and is done once there is room",
  { ignore: !canMount },
  async () => {
    using box = new Sandbox();
    const { copy, assertWhole } = oldStore(box);
    box.expectErrors(/The store in .* failed/);
    await using disk = await ownDisk(box);
    const shell = (script) => disk.inside(["sh", "-c", script, box.state, copy]);
    shell('cp -r "$1/." "$0"');
    for (const room of [0, 40_000, 80_000]) {
      shell(`cat /dev/zero >> "$0/filler"; truncate -s -${room} "$0/filler"`);
      const { decision, systemMessage } = new Agent(box, { id: "meanwhile" }).stop("Bad report.");
      assert.equal(decision, undefined);
      assert.match(systemMessage, /The store in .* failed/);
    }
    shell('rm "$0/filler"');
    assertWhole();
    const owing = new Agent(box, { id: "spooled-edit", cwd: join(box.home, "spooled-edit") });
    assert.match(owing.stop(GOOD_REPORT).systemMessage, /No test has run on src\/sum\.js/);
  },
);
