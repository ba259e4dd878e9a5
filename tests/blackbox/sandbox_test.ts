import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { repoRoot } from "../../scripts/bun.ts";
import { launcher, Sandbox } from "../support/sandbox.ts";

Deno.test("a test cannot reach the settings that the developer's environment names", () => {
  using developer = new Sandbox();
  const script = `
    import { Sandbox } from "./tests/support/sandbox.ts";
    using box = new Sandbox();
    box.run(["install", "--host", "claude", "--host", "codex"]);
    console.log(box.read("../.claude/settings.json") + box.read("../.codex/hooks.json"));`;
  const env = { ...process.env, CLAUDE_CONFIG_DIR: developer.project, CODEX_HOME: developer.project };
  const printed = execFileSync(process.execPath, ["eval", script], { cwd: repoRoot, env, encoding: "utf8" });
  assert.match(printed, /hook claude[^]*hook codex/);
  assert.deepEqual(fs.readdirSync(developer.project), []);
});

Deno.test("an internal error fails the test that did not expect it, wherever it was recorded", async () => {
  const input = "not JSON";
  const ways = {
    "the state folder": (box) => box.run(["hook", "claude"], { input }),
    "a folder that is removed later": (box) => {
      box.run(["hook", "claude"], { input });
      fs.rmSync(box.state, { recursive: true });
    },
    "stderr": (box) => box.run(["hook", "claude"], { input, env: { HANDBACK_STATE_DIR: box.write("a-file", "") } }),
    "the stderr of a started hook": (box) => {
      const child = box.start(["hook", "claude"], { env: { HANDBACK_STATE_DIR: box.write("a-file", "") } });
      child.stdin.end(input);
      child.stdout.resume();
      return once(child, "close");
    },
    "a folder that only the host knows": (box) => {
      const env = { ...box.env, HANDBACK_STATE_DIR: box.path("../moved") };
      execFileSync(launcher[0], [...launcher.slice(1), "hook", "claude"], { input, env });
    },
  };
  const { error } = console;
  console.error = () => {};
  using _restore = { [Symbol.dispose]: () => void (console.error = error) };
  for (const [way, fail] of Object.entries(ways)) {
    const play = async (expected) => {
      using box = new Sandbox();
      box.expectErrors(expected);
      await fail(box);
    };
    await assert.rejects(play(/another error/), /not expected:\s+.*stdin was not JSON/, way);
    await play(/not JSON/);
  }
});
