import assert from "node:assert/strict";
import { commands } from "../../lib/cli/list.ts";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("every command has help with examples; bad usage exits 2", () => {
  using box = new Sandbox();
  assert.match(box.run(["--version"]).stdout, /^handback \d+\.\d+\.\d+\n$/);
  const overview = box.run(["--help"]).stdout;
  for (const name of Object.keys(commands)) {
    assert.ok(overview.includes(`  ${name} `));
    assert.match(box.run([name, "--help"]).stdout, new RegExp(`Examples\\n.*handback ${name}`));
  }
  for (
    const args of [["nope"], ["lint", "--nope"], ["lint", "--style", "long"], ["lint", "missing.md"], ["config", "x"], [
      "show",
      "x",
    ]]
  ) {
    const { status, stderr } = box.run(args);
    assert.equal(status, 2, args.join(" "));
    assert.match(stderr, /^handback: [^\n]+\n$/);
  }
});

Deno.test("lint: a fault exits 1, a note 0", () => {
  using box = new Sandbox();
  const noted = box.run(["lint", "--json", box.write("r.md", `Here is all that I did.\n${GOOD_REPORT}`)]);
  assert.deepEqual([noted.status, JSON.parse(noted.stdout)], [0, {
    ok: true,
    problems: [{ rule: "text.preamble", line: 1, message: "Start with the first header.", blocking: false }],
  }]);
  const bad = box.run(["lint"], { input: "Did it." });
  assert.equal(bad.status, 1);
  assert.match(bad.stdout, /^stdin:1: fault: No section/);
  assert.equal(box.run(["lint", "--style", "brief"], { input: "It works.\nVerified: by hand." }).status, 0);
});

Deno.test("config says where each value came from", () => {
  using box = new Sandbox();
  const user = box.configure({ report: { mode: "block", style: "brief" } });
  const project = box.write(".handback.jsonc", '{"report": {"style": "sections"}}');
  const { config, sources } = box.json(["config"]);
  assert.deepEqual(config.report, { mode: "block", style: "sections", card: "decisions" });
  assert.deepEqual([sources["report.mode"], sources["report.style"], sources["report.card"]], [
    user,
    project,
    "default",
  ]);
});

Deno.test("show takes a prefix, defaults to this project, and prints no escape sequence", () => {
  using box = new Sandbox();
  new Agent(box, { id: "abc" }).stop("one \u001b]0;title\u0007 two");
  new Agent(box, { id: "abd", cwd: box.home }).stop("elsewhere");
  assert.equal(box.json(["show"]).session, "abc");
  assert.match(box.run(["show", "ab"]).stderr, /fits more than one.*\n +abd +claude home.*\n +abc +claude project/);
  const { stdout } = box.run(["show"]);
  assert.match(stdout, /one .* two/);
  assert.doesNotMatch(stdout, /[\u001b\u0007]/);
});
