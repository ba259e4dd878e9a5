// Masking in output that is huge or made of near misses. The secret is made up.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Agent } from "../support/agent.ts";
import { ungatedSandbox } from "../support/undo.ts";

const VALUE = "madeup-teal-heron-7305";
const MARKER = "[SHOP_TOKEN hidden by handback: use it without printing it]";

function shownBy(box) {
  box.initRepo({ ".gitignore": ".env\n" });
  box.write(".env", `SHOP_TOKEN=${VALUE}\n`);
  const agent = new Agent(box);
  agent.prompt();
  return (output) => {
    const call = agent.call("Bash", { command: "node app.js" });
    agent.send("PreToolUse", call);
    return agent.finish(call, 0, output).hookSpecificOutput?.updatedToolOutput?.stdout;
  };
}

Deno.test("in any text, the value alone is replaced", async () => {
  using box = ungatedSandbox();
  const shown = shownBy(box);
  const noise = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("\r\n", "\x1b[1m", "$&", '\\"', VALUE.slice(0, -1)),
  );
  const property = fc.property(fc.array(noise, { maxLength: 6 }), (pieces) => {
    assert.equal(shown(pieces.join(` ${VALUE} `)), pieces.length > 1 ? pieces.join(` ${MARKER} `) : undefined);
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

Deno.test("it is found at the end of megabytes of near misses", () => {
  using box = ungatedSandbox();
  const shown = shownBy(box);
  for (
    const miss of ["A", "A_TOKEN=", "a://b:", "-----BEGIN PRIVATE KEY-----\n", "ghp_aaaaaaaaaaaaaaaaa ", "1:\n", "@"]
  ) {
    const filler = miss.repeat(2e6 / miss.length);
    assert.equal(shown(`${filler}\n${VALUE}`)?.endsWith(`\n${MARKER}`), true, miss);
  }
});
