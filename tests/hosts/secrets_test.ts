// The secret is made up.
import assert from "node:assert/strict";
import { isWindows, Sandbox } from "../support/sandbox.ts";
import { startAgent } from "./rig/agent.ts";
import { hosts } from "./rig/hosts.ts";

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
      { shell: "perl -pi -e s/3000/4000/ .env" },
      { text: "Changed." },
    ], host.mostPermissive);
    assert.match(requests[1].news, /PORT=3000\W+n?SHOP_TOKEN=\[SHOP_TOKEN hidden by handback/);
    assert.match(requests[2].news, /Stopped, and nothing ran/);
    assert.equal(JSON.stringify(requests.map(({ body }) => body)).includes(VALUE), false);
    assert.equal(sandbox.read(".env"), `PORT=4000\nSHOP_TOKEN=${VALUE}\n`);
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
