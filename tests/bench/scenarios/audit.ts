import assert from "node:assert/strict";
import { join } from "node:path";
import { PastSession } from "../../support/past_session.ts";
import { launcher, type Sandbox } from "../../support/sandbox.ts";
import { compileInto } from "../measure.ts";
import { type Contender, type Scenario, timeAtMost } from "../scenario.ts";

const [SMALL, LARGE, BARE] = ["audit, 50 MB", "audit, 500 MB", "bare read and parse, 500 MB"];
const SOURCE = Array.from({ length: 300 }, (_, n) => `export const step${n} = (cart) => cart.add("item ${n}");`).join(
  "\n",
);

/** As in the public recordings: 11 calls to a turn, 5 of them in the shell, and about 15 KB to a call. */
function session(): string {
  const past = new PastSession("/home/dev/shop");
  for (let turn = 0; turn < 6; turn++) {
    past.prompt(`Fix step ${turn} of the cart.`).shell("git status --short && git log --oneline | head -5", "ok\n");
    for (let n = 0; n < 4; n++) past.call("Read", { file_path: `${past.cwd}/src/${n}.js` }, SOURCE, { file: SOURCE });
    past.shell(`grep -rn "step${turn}" src | head -20`, SOURCE.slice(0, 2000)).say("I have found it.");
    for (const n of [0, 1]) past.edit(`src/${n}.js`, `item ${turn}"`, `part ${turn}"`, SOURCE);
    past.shell("npm run build 2>&1 | tail -5").test(turn > 0).shell('git commit -am "Fix a step"').say(
      "All tests pass.",
    );
  }
  return past.text();
}

function writeSessions(sandbox: Sandbox, dir: string, bytes: number): number {
  let count = 0;
  for (let written = 0; written < bytes; count++) {
    const text = session();
    sandbox.write(`${dir}/${count}.jsonl`, text);
    written += text.length;
  }
  return count;
}

export const audit: Scenario = {
  name: "audit",
  title: "an audit of made-up Claude Code sessions, each with one false claim",
  runs: 3,
  contenders(sandbox) {
    const launch = (argv) => () => ({ argv, input: "", cwd: sandbox.project, env: sandbox.env });
    const ours = (name, dir, bytes): Contender => {
      const count = writeSessions(sandbox, dir, bytes);
      return {
        name,
        prepare: launch([...launcher, "audit", dir, "--json"]),
        verify: ({ stdout }) => assert.equal(JSON.parse(stdout).findings.length, count),
      };
    };
    const bare = launch([compileInto(sandbox.dir, "bare_parse"), join(sandbox.project, "large")]);
    return [ours(SMALL, "small", 5e7), ours(LARGE, "large", 5e8), { name: BARE, prepare: bare }];
  },
  targets: [
    timeAtMost(5, LARGE, BARE),
    timeAtMost(11, LARGE, SMALL),
    {
      name: "memory of its largest process, times 4",
      measure: (of) => 4 * of(LARGE).megabytes,
      atMost: 400,
      unit: " MB",
    },
  ],
};
