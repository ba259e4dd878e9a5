// The secret is made up.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isWindows, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { hosts } from "./rig/hosts.ts";
import { hasTmux } from "./rig/terminal.ts";
import { waitUntil } from "./rig/wait_until.ts";

const VALUE = "madeup-teal-heron-7305";

for (const host of hosts) {
  Deno.test(`${host.name}: the model never gets a secret, and its file keeps it`, { ignore: isWindows }, async () => {
    using sandbox = new Sandbox();
    sandbox.initRepo({ ".gitignore": ".env\n", "show.js": 'console.log(require("fs").readFileSync(".env", "utf8"));' });
    sandbox.write(".env", `PORT=3000\nSHOP_TOKEN=${VALUE}\n`);
    sandbox.configure({ report: { mode: "off" }, tests: { mode: "off" } });
    await using agent = await startAgent(host, sandbox);
    let marker;
    const { requests } = await agent.turn("Change the port.", [
      { shell: "node show.js" },
      ({ news }) => {
        marker = /\[SHOP_TOKEN [^\]]*\]/.exec(news)?.[0];
        return { shell: `printf 'PORT=4000\\nSHOP_TOKEN=%s\\n' '${marker}' > .env` };
      },
      { shell: "cat .env .env.local" },
      { shell: "perl -pi -e s/3000/4000/ .env" },
      { text: "Changed." },
    ], host.mostPermissive);
    assert.match(requests[1].news, /PORT=3000\W+n?SHOP_TOKEN=\[SHOP_TOKEN hidden by handback/);
    assert.match(requests[2].news, /Stopped, and nothing ran/);
    assert.equal(JSON.stringify(requests.map(({ body }) => body)).includes(VALUE), false);
    assert.equal(sandbox.read(".env"), `PORT=4000\nSHOP_TOKEN=${VALUE}\n`);
  });
}

/** How a headless run attaches a file, where `@` in its prompt does not do that. */
const ATTACHING = { opencode: ["--file", "shop.env"], opencode2: ["--file", "shop.env"], pi: ["@shop.env"] };
const REFUSES = ["claude", "gemini", "qwen", "pi"];
const sawValue = ({ model }) => JSON.stringify(model.requests.map(({ body }) => body)).includes(VALUE);

function withSecretFile(name, ignore, run) {
  Deno.test(name, { ignore }, async () => {
    using sandbox = new Sandbox();
    sandbox.initRepo();
    sandbox.write("shop.env", `SHOP_TOKEN=${VALUE}\n`);
    await run(sandbox);
  });
}

for (const host of hosts) {
  withSecretFile(`${host.name}: a file that a prompt attaches keeps its secret`, isWindows, async (sandbox) => {
    await using agent = await startAgent(host, sandbox);
    await agent.turn("Look at @shop.env now.", [{ text: "No idea." }], { args: ATTACHING[host.name] });
    assert.deepEqual([sawValue(agent), agent.model.requests.length], [false, REFUSES.includes(host.name) ? 0 : 1]);
  });

  withSecretFile(`interactive ${host.name}: a file named with @ keeps its secret`, !hasTmux, async (sandbox) => {
    await using agent = await startAgent(host, sandbox);
    await using terminal = await agent.open();
    agent.model.steps.push({ text: "No idea." });
    // The first Enter may only pick the file from a list. OpenCode's list is ready once it shows the whole name.
    terminal.keys("-l", host.name.startsWith("opencode") ? "Look at @shop.e" : "Look at @shop.env");
    await terminal.waitFor("shop.env");
    await waitUntil(async () => {
      await sleep(1_000);
      return /not sent|No idea/.test(terminal.screen()) || void terminal.keys("Enter");
    }, terminal.screen);
    assert.equal(sawValue(agent), false);
    if (!/^(?:codex|copilot|pi)$/.test(host.name)) await terminal.waitFor(/not sent|No file was attached/);
  });
}

for (const host of hosts.filter(({ name }) => name === "claude")) {
  Deno.test("claude: a masked file can be read and then edited", { ignore: isWindows }, async () => {
    using sandbox = new Sandbox();
    sandbox.initRepo({ ".gitignore": ".env\n" });
    const file_path = sandbox.write(".env", `PORT=3000\nSHOP_TOKEN=${VALUE}\n`);
    await using agent = await startAgent(host, sandbox);
    const { requests } = await agent.turn("Change the port.", [
      { tool: { name: "Read", input: { file_path } } },
      { tool: { name: "Edit", input: { file_path, old_string: "3000", new_string: "4000" } } },
      { shell: "sed -i s/4000/5000/ .env" },
      { text: "Changed." },
      { text: "Changed." },
    ], host.mostPermissive);
    assert.match(requests[1].news, /SHOP_TOKEN hidden by handback/);
    assert.equal(JSON.stringify(requests.map(({ body }) => body)).includes(VALUE), false);
    assert.equal(sandbox.read(".env"), `PORT=5000\nSHOP_TOKEN=${VALUE}\n`);
  });
}
