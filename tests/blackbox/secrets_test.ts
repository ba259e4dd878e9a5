// Every secret here is made up, and every command is only data for the hook.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { ungatedSandbox } from "../support/undo.ts";

const VALUE = "madeup-teal-heron-7305";
const TOKEN = `ghp_${"Zq81Lk".repeat(6)}`;

function scenario(name, play, { host = "claude", config = {}, env = {} } = {}) {
  Deno.test(name, () => {
    using box = ungatedSandbox(config);
    box.initRepo({ ".gitignore": ".env\nprivate/\n", "package.json": "{}", "src/app.js": "1\n" });
    box.write(".env", `PORT=3000\nDB_PASSWORD=postgres\nSHOP_TOKEN=${VALUE}\n`);
    const agent = new Agent(box, { host, env });
    agent.prompt();
    play(agent, box);
  });
}

function printed(agent, command, output, exit = 0) {
  const call = agent.call("Bash", { command });
  agent.send("PreToolUse", call);
  return agent.finish(call, exit, output);
}

const replaced = (reply) => reply.hookSpecificOutput?.updatedToolOutput?.stdout;
const ruleOf = (reply) => /\[(secrets\.\w+)\]/.exec(reply.hookSpecificOutput?.permissionDecisionReason)?.[1];
const attempt = (agent, tool, input) => ruleOf(agent.send("PreToolUse", agent.call(tool, input)));
const rulesOf = (agent, ...commands) => commands.map((command) => attempt(agent, "Bash", { command }));
const titles = (box) => box.json(["inbox"]).map(({ title }) => title);

scenario("a value is replaced by its name, and the rest of the output stays", (agent, box) => {
  const reply = printed(agent, "node src/app.js", `sent ${VALUE} to port 3000 of postgres`);
  assert.match(replaced(reply), /^sent \[SHOP_TOKEN hidden by handback[^\]]*\] to port 3000 of postgres$/);
  assert.deepEqual(Object.keys(reply.hookSpecificOutput.updatedToolOutput), ["stdout", "stderr", "interrupted"]);
  assert.deepEqual([printed(agent, "node src/app.js", "port 3000 of postgres"), titles(box)], [{}, []]);
});

scenario("a value is also found in Base64 and in an address", (agent, box) => {
  box.write(".env.local", "MAIL_PASSWORD=made/up+93jfKq#01\n");
  const spellings = [...["a", "ab", "abc"].map((user) => btoa(`${user}:${VALUE}`)), "made%2Fup%2B93jfKq%2301"];
  for (const spelling of spellings) {
    assert.match(
      replaced(printed(agent, "curl -v localhost", `> Sent ${spelling}`)),
      /^> Sent .{0,8}\[\w+ hidden.*\].{0,4}$/,
    );
  }
});

scenario(
  "values come from inner env files, the home folder, the environment, their lines and their shapes",
  (agent, box) => {
    box.write("apps/web/.env", "MAIL_KEY=madeup-in-a-folder-41\n");
    box.write(join(box.home, ".aws/credentials"), "[default]\naws_secret_access_key = madeUp/home93Kq\n");
    agent.prompt();
    for (const value of ["madeup-in-a-folder-41", "madeUp/home93Kq", "madeup-in-the-shell-9", TOKEN]) {
      assert.match(replaced(printed(agent, "node src/app.js", `got ${value}.`)), /^got \[.*\]\.$/, value);
    }
    assert.match(replaced(printed(agent, "ssh box env", "FAR_SECRET=madeup-elsewhere-77")), /^FAR_SECRET=\[FAR_SECRET/);
    assert.match(replaced(printed(agent, "op read op://a/b/c", "madeup-bare-5521\n")), /^\[secret/);
  },
  { env: { TRACKER_API_KEY: "madeup-in-the-shell-9" } },
);

scenario("what is committed already, or ignored by name, is no secret", (agent, box) => {
  box.write("src/fixture.js", TOKEN);
  box.git("add", "-A");
  box.git("commit", "-qm", "Fixture");
  assert.deepEqual(printed(agent, "node src/app.js", `${TOKEN} ${VALUE}`), {});
}, { config: { secrets: { ignore: ["SHOP_*"] } } });

scenario("codex gets the masked output with its exit status", (agent) => {
  const { decision, reason } = printed(agent, "node src/app.js", `refused ${VALUE}`, 3);
  assert.equal(decision, "block");
  assert.match(reason, /refused \[SHOP_TOKEN [^\]]*\]\nExit code: 3/);
}, { host: "codex" });

scenario("a secret that a failed command printed is to be rotated", (agent, box) => {
  printed(agent, "node src/app.js", `refused ${VALUE}`, 1);
  assert.deepEqual(titles(box), ["Rotate SHOP_TOKEN"]);
});

scenario("a line that prints a secret and may then fail is stopped, where a failure cannot be masked", (agent) => {
  const risky = ["cat .env .env.local", "cat .env .env.local 2>/dev/null", "cat .env && npm test", "cat .env; ls gone"];
  const safe = [
    "cat .env",
    "ls gone; cat .env",
    "cat .env .env.local | sort",
    "cat .env .env.local 2>/dev/null || echo none",
    "grep SHOP .env && echo found",
    "grep PORT .env && npm test",
    "source .env && npm test",
  ];
  assert.deepEqual([...risky, ...safe].filter((line) => rulesOf(agent, line)[0] === "secrets.print"), risky);
});

scenario("a prompt that attaches a file with a secret is not sent", (agent, box) => {
  const send = (prompt) => agent.send("UserPromptSubmit", { prompt });
  const { decision, reason } = send("Why does @.env not load?");
  assert.deepEqual([decision, /holds SHOP_TOKEN/.test(reason), titles(box)], ["block", true, []]);
  assert.doesNotMatch(JSON.stringify(box.json(["show"])), /not load/);
  assert.equal(send("Why does @src/app.js not load .env?").decision, undefined);
});

scenario("observing sends an attached file, which is then to be rotated", (agent, box) => {
  agent.prompt("Why does @.env not load?");
  assert.deepEqual(titles(box), ["Rotate SHOP_TOKEN"]);
}, { config: { secrets: { mode: "observe" } } });

scenario("observing masks nothing, and says what got out", (agent, box) => {
  assert.equal(replaced(printed(agent, "cat .env", VALUE)), undefined);
  assert.deepEqual(titles(box), ["Rotate SHOP_TOKEN"]);
}, { config: { secrets: { mode: "observe" } } });

scenario("the marker is never written over a value", (agent, box) => {
  const content = replaced(printed(agent, "cat .env", box.read(".env")));
  const reply = agent.send("PreToolUse", agent.call("Write", { file_path: box.path(".env"), content }));
  assert.deepEqual([ruleOf(reply), reply.hookSpecificOutput.permissionDecision], ["secrets.marker", "deny"]);
  assert.deepEqual(rulesOf(agent, `cat > .env <<'END'\n${content}END`, "echo A=1 >> .env"), [
    "secrets.marker",
    undefined,
  ]);
});

scenario("a value is kept out of files that git tracks, and may be taken out of them", (agent, box) => {
  const write = (name) => attempt(agent, "Write", { file_path: box.path(name), content: `use ${VALUE}` });
  assert.deepEqual(["docs/a.md", "private/a.md", ".env.local"].map(write), ["secrets.write", undefined, undefined]);
  assert.deepEqual(rulesOf(agent, `echo ${VALUE} >> src/app.js`), ["secrets.write"]);
  const edit = { file_path: box.path("src/app.js"), old_string: VALUE, new_string: "process.env.SHOP_TOKEN" };
  assert.equal(attempt(agent, "Edit", edit), undefined);
});

scenario("a commit is stopped only for what it would hold", (agent, box) => {
  box.write("private/ci", "DB_PASSWORD=madeup-for-the-ci-18\n");
  box.write("tests/token.js", TOKEN);
  assert.deepEqual(rulesOf(agent, "git add -A && git commit -m x", "git add -f private/ci"), [
    undefined,
    "secrets.commit",
  ]);
  box.write("src/app.js", VALUE);
  assert.deepEqual(rulesOf(agent, "git commit -m x", "git commit -am x", "git add ."), [
    undefined,
    "secrets.commit",
    "secrets.commit",
  ]);
  box.git("add", "src");
  box.write("src/app.js", "1\n");
  assert.deepEqual(rulesOf(agent, "git commit -m x"), ["secrets.commit"]);
});

scenario("a secret is neither published nor served", (agent, box) => {
  assert.deepEqual(
    rulesOf(agent, "npm publish", "python3 -m http.server -b 127.0.0.1", "npx serve src"),
    Array(3).fill(undefined),
  );
  box.write(".npmignore", "tests\n");
  assert.deepEqual(
    rulesOf(
      agent,
      "npm publish",
      "gh gist create .env",
      `gh pr comment 1 -b ${VALUE}`,
      "python3 -m http.server",
      "npx serve",
    ),
    [...Array(3).fill("secrets.publish"), "secrets.serve", "secrets.serve"],
  );
});

scenario("where output cannot be replaced, only a call that is meant to print a secret is stopped", (_agent, box) => {
  const stops = (tool_name, tool_input) => {
    const input = JSON.stringify({
      hook_event_name: "preToolUse",
      conversation_id: "c",
      workspace_roots: [box.project],
      tool_name,
      tool_input,
    });
    return JSON.parse(box.run(["hook", "cursor"], { input }).stdout).permission === "deny";
  };
  const printing = ["cat .env", "grep SHOP .env | sort", "cat .env | grep SHOP", "grep -v PORT .env", "gh auth token"];
  const quiet = [
    "source .env && npm start",
    "grep PORT .env",
    "grep -q SHOP .env",
    "cat .env | cut -d= -f1",
    "T=$(gh auth token) make",
    "T=$(gh auth token) && make",
    "cat .env | grep PORT",
  ];
  assert.deepEqual([...printing, ...quiet].filter((command) => stops("Shell", { command })), printing);
  assert.deepEqual([".env", "src/app.js"].map((name) => stops("Read", { file_path: box.path(name) })), [true, false]);
});

scenario("no value reaches the store, the journal, the log or a view", (agent, box) => {
  agent.prompt(`Use ${VALUE} and ${TOKEN}`);
  printed(agent, `npm test -- ${VALUE}`, `not ok 1 - ${VALUE}\n# fail 1`, 1);
  agent.shell(`git reset --hard && git push -f https://me:${VALUE}@example.com/a main`);
  agent.send("PermissionRequest", agent.call("Bash", { command: `node src/app.js ${VALUE}` }));
  agent.send(
    "PreToolUse",
    agent.call("AskUserQuestion", {
      questions: [{ question: `Revoke ${VALUE}?`, header: "Key", options: [{ label: VALUE, description: TOKEN }] }],
    }),
  );
  agent.stop(`${GOOD_REPORT}\n\nIt uses ${VALUE} and ${TOKEN}, with \`token = next()\`.`);
  const views = [["board"], ["inbox"], ["show", agent.id], ["log", "export"]].map((args) => box.run(args).stdout);
  const files = fs.readdirSync(box.state).filter((name) => /\.db|\.jsonl/.test(name));
  const all = [...views, ...files.map((name) => fs.readFileSync(join(box.state, name), "latin1"))].join();
  assert.deepEqual([VALUE, TOKEN].filter((secret) => all.includes(secret)), []);
  assert.match(agent.show().answers[0], /It uses \*\*\* and \*\*\*, with `token = next\(\)`/);
});

scenario("a diff is masked by its content", (agent, box) => {
  agent.write("settings.ci", "db_password: madeup-for-the-ci-18\nport: 80\n");
  agent.stop(GOOD_REPORT);
  assert.match(box.run(["diff", agent.id]).stdout, /\+db_password: \*\*\*\n\+port: 80/);
});
