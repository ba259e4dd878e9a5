import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { repoRoot } from "../../scripts/bun.ts";
import { hasTmux, openTerminal, tmux } from "../hosts/rig/terminal.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent } from "../support/agent.ts";
import { findProgram, isWindows, Sandbox } from "../support/sandbox.ts";
import { optionalTool } from "../support/tools.ts";

const TOKEN = `ghp_${"a1".repeat(18)}`;
const DECISION = `## ❓ DECISION\n**Revoke ${TOKEN} now?**\n\nIt is in the log as ${TOKEN}.\n\n` +
  "1. Revoke (Recommended): CI stops\n2. Keep: it stays exposed";
const curl = isWindows ? undefined : optionalTool("curl");
const alertCheck = (box) => box.json(["doctor", "--test-alert"]).checks.find(({ name }) => name === "alert");

function ask(agent, command) {
  const call = agent.call("Bash", { command });
  agent.send("PreToolUse", call);
  return agent.send("PermissionRequest", { ...call, tool_use_id: undefined });
}

/** Makes `notify.command` keep what it gets on stdin. */
function recordAlerts(box) {
  const file = box.write("../alerts", "");
  box.configure({ notify: { command: ["sh", "-c", `${findProgram("cat")} >> ${file}`] } });
  const all = () => box.read(file).split("\n").slice(0, -1).map((line) => JSON.parse(line));
  return async (count) => (await waitUntil(() => all().length >= count, () => `${count} alerts`), all());
}

Deno.test(
  "the command gets each need once, as JSON, with its options and no secret",
  { ignore: isWindows },
  async () => {
    using box = new Sandbox();
    const alerts = recordAlerts(box);
    const agent = new Agent(box, { host: "codex" });
    agent.prompt();
    agent.stop(DECISION);
    const [first] = await alerts(1);
    assert.deepEqual([first.id, first.session, first.kind], [box.json(["inbox"])[0].id, agent.id, "decision"]);
    assert.deepEqual(first.options, ["Revoke (Recommended): CI stops", "Keep: it stays exposed"]);
    assert.match(first.alert.body, /^Revoke \*\*\* now\? 1\. Revoke .* 2\. Keep/);
    assert.doesNotMatch(JSON.stringify(first), /ghp_/);

    agent.prompt("why?");
    agent.stop(DECISION);
    agent.tool("send_message_to_user_async", { message: "The key has expired." });
    await alerts(2);
    agent.write("../outside.md");
    agent.stop("I am stuck.");
    agent.stop("I am still stuck.");
    ask(agent, "make last");
    await alerts(4);
    const kinds = (await alerts(4)).map(({ title }) => title.split(/[ :]/)[0]);
    assert.deepEqual(kinds.sort(), ["Allow", "Revoke", "Stopped", "The"]);
  },
);

Deno.test("the documented push reaches its server, and doctor says when it does not", { ignore: !curl }, async () => {
  using box = new Sandbox();
  fs.symlinkSync(curl, join(box.bin, "curl"));
  const pushes = [];
  let status = 200;
  const server = createServer(async (request, response) => {
    pushes.push([request.url, request.headers.title, await text(request)]);
    response.writeHead(status).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  using _server = { [Symbol.dispose]: () => server.close() };
  const docs = fs.readFileSync(join(repoRoot, "docs/configuration.md"), "utf8");
  const config = /```json\n([^`]*ntfy\.sh[^`]*)```/.exec(docs)[1]
    .replace(/https:\/\/ntfy\.sh/g, `http://127.0.0.1:${server.address().port}`);
  assert.doesNotMatch(config, /https:/);
  box.configure(JSON.parse(config));

  const agent = new Agent(box);
  agent.prompt();
  agent.stop("## ⏳ PENDING\n**@notes $(true) is yours**\n\nRead it.");
  await waitUntil(() => pushes.length === 1, () => "the push");
  assert.deepEqual(pushes[0], ["/YOUR-TOPIC", "project: needs you", "@notes $(true) is yours"]);
  const doctor = async () =>
    JSON.parse(await text(box.start(["doctor", "--test-alert", "--json"]).stdout)).checks.find(({ name }) =>
      name === "alert"
    );
  assert.equal((await doctor()).status, "ok");
  assert.match(pushes[1][2], /This is a test/);
  status = 403;
  assert.match((await doctor()).detail, /ended with status 22/);
});

Deno.test("doctor says when an alert has no way to arrive", { ignore: isWindows }, () => {
  using box = new Sandbox();
  assert.equal(box.json(["doctor"]).checks.find(({ name }) => name === "alert"), undefined);
  assert.match(alertCheck(box).detail, /No desktop notifier/);
  box.configure({ notify: { command: ["no-such-notifier"] } });
  assert.match(alertCheck(box).detail, /did not start/);
});

Deno.test(
  "under default tmux an alert arrives as text, unless the user is answering",
  { ignore: !hasTmux },
  async () => {
    using box = new Sandbox();
    fs.symlinkSync(findProgram("tmux"), join(box.bin, "tmux"));
    const socket = join(box.dir, "tmux");
    await using pane = openTerminal(box, { argv: ["/bin/sleep", "60"], env: {}, cwd: box.home });
    // The user's terminal is another pane, so that all which reaches it can be read.
    await using user = openTerminal(box, {
      argv: ["env", "-u", "TMUX", "tmux", "-u", "-S", socket, "attach", "-t", pane.pane],
      env: { PATH: process.env.PATH, TERM: "xterm" },
      cwd: box.home,
    });
    const raw = box.write("../raw", "");
    tmux(box, "pipe-pane", "-t", user.pane, `/bin/cat > ${raw}`);
    await waitUntil(() => tmux(box, "list-clients") !== "", () => "a client");
    const agent = new Agent(box, { env: { TMUX: `${socket},1,0`, TMUX_PANE: pane.pane } });
    const arrived = (words) => box.read(raw).split(`]9;handback: project: needs you: Allow Bash: ${words}`).length - 1;
    agent.prompt();

    const hostile = "echo '#(touch ran) #{pid} #[fg=red] 100%d';";
    assert.deepEqual(ask(agent, hostile), {});
    await user.waitFor(hostile.replace("#[", "# ["));
    assert.equal(arrived(hostile), 1);

    await sleep(1100);
    user.keys("y");
    await pane.waitFor("y");
    ask(agent, "make second");
    tmux(box, "new-window", "-t", `${tmux(box, "list-clients", "-F", "#{session_id}").trim()}:`, "/bin/sleep 5");
    await sleep(200);
    assert.equal(arrived("make second"), 0);
    // The user has turned away by the time that the host tells of the prompt again.
    for (let times = 0; times < 2; times++) agent.send("Notification", { notification_type: "permission_prompt" });
    await waitUntil(() => arrived("make second") === 1, () => "the alert that was held back");
    tmux(box, "kill-pane", "-t", tmux(box, "list-clients", "-F", "#{pane_id}").trim());
  },
);

Deno.test(
  "an alert that a notifier does not take goes the next way",
  { ignore: process.platform !== "linux" },
  async () => {
    using box = new Sandbox();
    const notifySend = (line) =>
      fs.writeFileSync(join(box.bin, "notify-send"), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
    box.expectErrors(/status 3/);
    const shown = box.write("../shown", "");
    notifySend(`echo "$@" >> ${shown}`);
    box.configure({ notify: { command: ["sh", "-c", "exit 3"] } });
    const agent = new Agent(box, { host: "codex" });
    agent.prompt();
    agent.stop(DECISION);
    await waitUntil(() => /Revoke/.test(box.read(shown)), () => "the desktop's alert");
    assert.match(alertCheck(box).detail, /status 3\. A test alert went to the desktop/);
    await waitUntil(() => /status 3/.test(box.read(join(box.state, "faults.jsonl"))), () => "the fault");

    box.configure({});
    notifySend("exit 1");
    assert.deepEqual([alertCheck(box).status, alertCheck(box).detail], [
      "fail",
      "The desktop's notifier ended with status 1.",
    ]);
  },
);
