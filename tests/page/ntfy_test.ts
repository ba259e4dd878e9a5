import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { recentInternalErrors } from "../../lib/store/internal_errors.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent } from "../support/agent.ts";
import { chromiumPath, launchBrowser } from "../support/browser.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { silentPort } from "../support/sshd.ts";
import { optionalTool } from "../support/tools.ts";
import { openPage } from "./support.ts";

const ntfy = optionalTool("ntfy");
const TOKEN = "ghp_" + "madeUp0123456789".repeat(3).slice(0, 36);

function asks(box, id, command) {
  const agent = new Agent(box, { id });
  agent.prompt();
  agent.send("PermissionRequest", { tool_name: "Bash", tool_input: { command } });
}

Deno.test("an alert arrives through a real ntfy server, masked, and its link leads to its item", {
  ignore: !ntfy || !chromiumPath,
}, async () => {
  using box = new Sandbox();
  box.initRepo();
  const free = await silentPort();
  await free[Symbol.asyncDispose]();
  const address = `127.0.0.1:${free.port}`;
  const flags = [
    "--config",
    box.write("../ntfy.yml", ""),
    "--listen-http",
    address,
    "--auth-file",
    box.path("../users.db"),
    "--auth-default-access",
    "read-only",
  ];
  const hash = execFileSync(ntfy, ["user", "hash"], { env: box.env, input: "p@ss\np@ss\n", stdio: "pipe" }).toString()
    .trim();
  const env = { ...box.env, NTFY_AUTH_USERS: `me:${hash}:admin` };
  const service = spawn(ntfy, ["serve", ...flags], { env, stdio: "ignore" });
  await using _service = { [Symbol.asyncDispose]: () => (service.kill(), once(service, "close")) };
  const received = () => fetch(`http://${address}/alerts/json?poll=1`).then((response) => response.text());
  await waitUntil(() => received().then(() => true, () => false), () => "ntfy to listen");
  await using server = await startServer(box);
  asks(box, "earlier", "make earlier");

  box.configure({ notify: { ntfy: `http://${address}/alerts` } });
  box.expectErrors(/did not reach/);
  asks(box, "refused", "make refused");
  const faults = () => JSON.stringify(recentInternalErrors(box.state, Date.now()));
  await waitUntil(() => /answered 403/.test(faults()), faults);
  assert.doesNotMatch(faults(), /\/alerts/);
  const doctor = () =>
    JSON.parse(box.run(["doctor", "--test-alert", "--json"]).stdout).checks.find(({ name }) => name === "alert");
  assert.match(doctor().detail, /answered 403/);

  box.configure({ notify: { ntfy: `http://me:p%40ss@${address}/alerts` } });
  asks(box, "later", `deploy --token ${TOKEN} ✓`);
  await waitUntil(received, () => "a message");
  const { title, message, click, actions } = JSON.parse(await received());
  assert.deepEqual([title, actions], ["project: needs you", undefined]);
  assert.match(message, /^Allow Bash: deploy --token .* ✓$/);
  assert.ok(!message.includes(TOKEN));
  assert.equal(doctor().detail, "A test alert went to notify.ntfy.");
  assert.match(await received(), /This is a test/);

  await using browser = await launchBrowser();
  await using page = await openPage(browser, 390, server.pairUrl);
  await page.sees("make earlier");
  await page.goto(click);
  await page.locator("article.linked:first-of-type", { hasText: "deploy" }).waitFor();
});

Deno.test("no agent waits for an ntfy server that says nothing", async () => {
  using box = new Sandbox();
  await using silent = await silentPort();
  box.configure({ notify: { ntfy: `http://127.0.0.1:${silent.port}/alerts` } });
  box.expectErrors(/did not reach/);
  asks(box, "one", "make");
  const faults = () => existsSync(join(box.state, "faults.jsonl"));
  await waitUntil(() => silent.sockets.length > 0, () => "the push to connect");
  assert.equal(faults(), false, "the hook has ended while the push still waits");
  await waitUntil(
    () => (silent.sockets.forEach((socket) => socket.destroy()), faults()),
    () => "the failure to be recorded",
  );
});
