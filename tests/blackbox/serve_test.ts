// The page's server, without a browser. tests/page has the rest.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { pair } from "../../lib/app/devices.ts";
import { FOR_THE_PAGE } from "../../lib/app/remote/served.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { DECISION } from "../support/answers.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";

const codeOf = (link) => link.split("#pair=")[1];
const statusOf = async (sending) => (await sending).status;
const tryCode = (server, code) => statusOf(server.send("/pair", { body: { code } }));

Deno.test("serve: every /api/ request needs a device's credential, whatever else it brings", async () => {
  using box = new Sandbox();
  await using server = await startServer(box);
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+$/);
  for (const name of [...Object.keys(FOR_THE_PAGE), "unpair", "nothing"]) {
    assert.equal(await statusOf(server.call(name, {})), 401, name);
  }
  const { token, id } = await server.pair();
  const [stored] = fs.readdirSync(join(box.state, "page", "devices"));
  const without = (path, headers) => statusOf(server.send(path, { token: null, headers }));
  for (
    const headers of [
      {},
      { cookie: `token=${token}` },
      { "x-forwarded-for": "127.0.0.1", "tailscale-user-login": "me@example.com" },
      ...[id, stored, codeOf(server.pairUrl), `../devices/${stored}`].map((text) => ({
        authorization: `Bearer ${text}`,
      })),
    ]
  ) assert.equal(await without("/api/board", headers), 401, JSON.stringify(headers));
  assert.equal(await without(`/api/board?token=${token}`), 401);
  const { status, json, headers } = await server.send("/api/board");
  assert.deepEqual([status, json.rows, json.missing, headers["cache-control"]], [200, [], [], "no-store"]);
  const upgrade = {
    ...{ upgrade: "websocket", connection: "upgrade" },
    ...{ "sec-websocket-version": "13", "sec-websocket-key": btoa("sixteen letters!") },
  };
  assert.equal(await without("/api/board", upgrade), 401);
  assert.equal(await statusOf(server.send("/api/board", { headers: upgrade })), 200, "it stays plain HTTP");
  if (process.platform === "linux") {
    const port = Number(server.port).toString(16).toUpperCase().padStart(4, "0");
    const sockets = ["/proc/net/tcp", "/proc/net/tcp6"].filter(fs.existsSync).map((file) => fs.readFileSync(file));
    const listening = sockets.join("").matchAll(new RegExp(`(\\w+):${port} 0+:0000 0A`, "g"));
    assert.deepEqual(Array.from(listening, ([, address]) => address), ["0100007F"], "it listens on loopback alone");
  }
});

Deno.test("serve: an unknown Host or a foreign Origin gets 403, and nothing gets CORS", async () => {
  using box = new Sandbox();
  await using server = await startServer(box, { args: ["serve", "--port", "0", "--allow-host", "Desk.example.com"] });
  assert.match(server.pairUrl, /^https:\/\/desk\.example\.com\/#pair=\w{40}$/);
  await server.pair();
  const cases = [
    [{ host: "other.example.com" }, 403],
    [{ host: "localhost.example.com" }, 403],
    [{ host: "desk.example.com.example.org" }, 403],
    [{ host: "other.example.com", "x-forwarded-host": "localhost" }, 403],
    [{ origin: "https://other.example.com" }, 403],
    [{ origin: "null" }, 403],
    // An agent's own server, on another port.
    [{ origin: "http://127.0.0.1:3000" }, 403],
    [{ host: "desk.example.com", origin: "https://desk.example.com:8443" }, 403],
    [{ host: "desk.example.com", origin: "http://desk.example.com" }, 403],
    [{ origin: server.url }, 200],
    [{ host: "localhost:9000", origin: "http://localhost:9000" }, 200],
    [{ host: "desk.example.com", origin: "https://desk.example.com" }, 200],
  ];
  for (const [headers, status] of cases) {
    for (const path of ["/", "/api/board"]) {
      assert.equal(await statusOf(server.send(path, { headers })), status, path + JSON.stringify(headers));
    }
  }
  const { code } = box.json(["pair"]);
  assert.equal(
    await statusOf(server.send("/pair", { body: { code }, headers: { origin: "http://localhost:3000" } })),
    403,
  );
  for (const origin of [server.url, "http://localhost:3000"]) {
    const { headers } = await server.send("/api/approve", {
      method: "OPTIONS",
      headers: { origin, "access-control-request-method": "POST" },
    });
    assert.deepEqual(Object.keys(headers).filter((name) => name.startsWith("access-control")), []);
  }
  const policy = (await server.send("/")).headers["content-security-policy"];
  assert.match(policy, /default-src 'none'.*script-src 'self';.*frame-ancestors 'none'.*require-trusted-types-for/);
  assert.doesNotMatch(policy, /unsafe|data:|https?:|\*/);
  const named = (await server.send("/")).text + (await server.send("/manifest.json")).text;
  for (const [, path] of named.matchAll(/(?:href|src)(?:=|": )"(.*?)"/g)) {
    assert.equal(await statusOf(server.send(path)), 200, path);
  }
});

Deno.test("serve: a code works once and for minutes, guessing locks nobody out, and only hashes are kept", async () => {
  using box = new Sandbox();
  await using server = await startServer(box);
  const raced = await Promise.all(
    [1, 2, 3].map(() => server.send("/pair", { body: { code: codeOf(server.pairUrl) } })),
  );
  assert.deepEqual(raced.map(({ status }) => status).sort(), [200, 401, 401]);
  assert.ok(raced.every(({ headers }) => !headers["set-cookie"]));
  assert.equal(await tryCode(server, server.code), 401, "the link has used up its short code");
  assert.equal(
    await tryCode(server, ` ${box.json(["pair"]).code.toLowerCase().replace("-", " ").replaceAll("0", "o")}`),
    200,
  );
  const madeAgo = (minutes) =>
    pair.call({ dir: box.state, env: box.env, clock: () => Date.now() - minutes * 60_000 }, {
      env: {},
      processes: () => [],
    }, {});
  assert.equal(await tryCode(server, codeOf((await madeAgo(11)).pairUrl)), 401);

  const open = await madeAgo(9);
  const secrets = [raced.find(({ json }) => json.token).json.token, codeOf(open.pairUrl), open.code.replace("-", "")];
  for (const name of fs.readdirSync(box.state, { recursive: true })) {
    const file = join(box.state, name);
    const held = name + (fs.statSync(file).isFile() ? fs.readFileSync(file, "latin1") : "");
    assert.deepEqual(secrets.filter((secret) => held.includes(secret)), [], name);
    if (!isWindows) assert.equal(fs.statSync(file).mode & 0o077, 0, name);
  }
  const guesses = await Promise.all(Array.from({ length: 12 }, (_, at) => tryCode(server, `AAAAA-AAA${at + 10}`)));
  assert.ok(guesses.filter((status) => status === 429).length >= 7, String(guesses));
  assert.equal(await tryCode(server, codeOf(open.pairUrl)), 200);
});

Deno.test("serve: a device outlasts a restart, and a revoked one learns nothing more", async () => {
  using box = new Sandbox();
  assert.match(box.run(["pair"]).stderr, /Start `handback serve` first/);
  const first = await startServer(box);
  const { id, token } = await first.pair().finally(first[Symbol.asyncDispose]);
  await using server = await startServer(box);
  const { revision } = (await server.send("/api/board", { token })).json;
  await server.send("/pair", { body: { code: server.code, name: "My \x1b[2J\nphone" } });
  assert.match(
    box.run(["pair", "--list"]).stdout,
    new RegExp(`^${id}  A browser, paired .*\n\\w{8}  My \ufffd\\[2J phone, .*\n$`),
  );
  assert.match(box.json(["pair", "--url", "http://localhost:9000"]).pairUrl, /^http:\/\/localhost:9000\/#pair=/);

  const waiting = server.send(`/api/board?after=${revision}`, { token });
  await server.send("/api/board", { token });
  assert.equal(box.run(["pair", "--revoke", id]).status, 0);
  new Agent(box).prompt();
  assert.equal(await statusOf(waiting), 401);
  assert.equal(await statusOf(server.send("/api/stop", { token, body: { input: { session: "session-1" } } })), 401);
  assert.equal(box.json(["pair", "--list"]).length, 1);
  assert.equal(box.run(["pair", "--revoke", id]).status, 2);
});

Deno.test("serve: no agent can serve, pair or change the device list", () => {
  using box = new Sandbox();
  box.initRepo();
  const agent = new Agent(box);
  agent.prompt();
  for (
    const args of [["serve", "--port", "0"], ["pair", "--url", "localhost"], ["pair", "--list"], [
      "pair",
      "--revoke",
      "x",
    ]]
  ) {
    const { status, stdout, stderr } = box.run(args, { env: { CLAUDE_CODE_SESSION_ID: agent.id } });
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /is the user's to run/);
  }
  const device = join(box.state, "page", "devices", "a".repeat(64)).replaceAll("\\", "/");
  const replies = [
    ...["handback serve", "handback pair", `touch '${device}'`].map((line) => agent.shell(line)),
    agent.write(device),
  ];
  assert.deepEqual(replies.filter((reply) => !reply.hookSpecificOutput?.permissionDecision), []);
  assert.equal(fs.existsSync(join(box.state, "page")), false);
});

Deno.test("serve: bad usage and bad requests get a clear refusal", async () => {
  using box = new Sandbox();
  await using server = await startServer(box);
  assert.match(box.run(["serve", "--port", server.port]).stderr, new RegExp(`Port ${server.port} is in use.*--port`));
  assert.match(box.run(["demo", "--serve", "--port", server.port]).stderr, /is in use/);
  for (
    const args of [["serve", "--port", "70000"], ["serve", "--allow-host", "*"], ["pair", "--url", "a/b"], [
      "demo",
      "--port",
      "1",
    ]]
  ) {
    assert.equal(box.run(args).status, 2, args.join(" "));
  }
  await server.pair();
  const cases = [
    ["/api/reply", "{", 400, /not JSON/],
    ["/api/reply", { input: { session: 1 } }, 400, /Wrong session/],
    ["/api/reply", { input: { session: "nobody", text: "Hi" } }, 409, /No session/],
    ["/api/history", { machine: "unlisted" }, 400, /not under `machines`/],
    ["/api/reply", { input: { text: "x".repeat(300_000) } }, 413, /256 KB/],
    ...["pair", "serve", "allow", "jump", "constructor"].map((name) => [`/api/${name}`, {}, 404, /no such address/]),
    ["/..%2f..%2fdeno.json", undefined, 404, /no such address/],
  ];
  for (const [path, body, status, why] of cases) {
    const answer = await server.send(path, { body });
    assert.equal(answer.status, status, path);
    assert.match(answer.json.error, why);
  }
  await waitUntil(
    async () =>
      (await Promise.all(Array.from({ length: 60 }, () => statusOf(server.send("/api/nothing"))))).includes(429),
    () => "a refusal of too many requests",
  );
});

Deno.test("serve: a poll tells of a new item, an answer is for that item alone, and huge things come in parts", async () => {
  using box = new Sandbox();
  box.initRepo();
  box.configure({ report: { mode: "off" } });
  await using server = await startServer(box);
  await server.pair();
  const agent = new Agent(box);
  const session = { host: "claude", id: agent.id };
  agent.prompt();
  const files = Array.from({ length: 30 }, (_, at) => `f${at + 10}.md`);
  agent.shell("node generate.js", { effect: () => files.forEach((name) => box.write(name, "é\r\n".repeat(2000))) });
  let board = (await server.send("/api/board")).json;
  assert.deepEqual(board.rows.map(({ state }) => state), ["working"]);
  const next = server.send(`/api/board?after=${board.revision}`);
  agent.stop(`${"Words. ".repeat(20_000)}\n\n${DECISION}`);
  for (board = (await next).json; board.rows[0].items.length === 0;) {
    board = (await server.send(`/api/board?after=${board.revision}`)).json ?? board;
  }

  const { json: part } = await server.call("diff", { session, part: { from: 20, to: 25 } }, { limit: 25 });
  assert.deepEqual([part.total, part.files.map(({ name }) => name)], [30, files.slice(20, 25)]);
  assert.deepEqual([part.files[0].hunks, part.files[0].more], ["@@ -0,0 +1,2000 @@\n+é\n+é\n", true]);
  const { json: turn } = await server.call("show", { session });
  assert.deepEqual([turn.answers[0].length, turn.more], [20_000, true]);

  const reply = async (item) => (await server.call("reply", { session, item, text: "2", queue: true })).json;
  assert.match((await reply("gone-1")).why, /answered or replaced/);
  assert.equal((await reply(board.rows[0].items[0].id)).queued, true);
  assert.match(JSON.stringify(agent.prompt("Go on")), /Option 2: SQLite/);
  agent.stop(GOOD_REPORT);
  const [{ timeline }] = (await server.call("digest", { withinMs: 3_600_000 })).json;
  assert.deepEqual(timeline.map(({ kind, turn }) => `${kind} ${turn}`), ["working 1", "waiting 1", "working 2"]);
  assert.equal(await statusOf(server.call("undo", { session, turn: 1, plan: "another" })), 409);
  assert.ok(fs.existsSync(box.path(files[0])));
});

Deno.test("serve: a repo or a machine that hangs holds up nothing else", { ignore: isWindows }, async () => {
  using box = new Sandbox();
  box.initRepo();
  box.configure({ machines: ["slow"] });
  const agent = new Agent(box);
  agent.prompt();
  agent.shell("node generate.js", { effect: () => box.write("README.md", "New\n") });
  const hold = box.write("../hold", "");
  const hangs = `: > '${hold}.reached'; while [ -e '${hold}' ]; do sleep 0.1; done`;
  box.replaceGit(`${hangs}; exec "$GIT" "$@"`);
  fs.writeFileSync(join(box.bin, "ssh"), `#!/bin/sh\nwhile [ -e '${hold}' ]; do sleep 0.1; done\n`, { mode: 0o755 });
  await using server = await startServer(box);
  await server.pair();
  let isHeld = true;
  const diff = server.call("diff", { session: agent.id }).finally(() => isHeld = false);
  await waitUntil(() => fs.existsSync(`${hold}.reached`), () => "git to be run");
  const { rows, missing } = (await server.send("/api/board")).json;
  assert.deepEqual([rows.length, missing], [1, ["slow: no answer yet."]]);
  assert.equal((await server.call("stop", { session: agent.id })).json.queued, true);
  assert.ok(isHeld);
  fs.rmSync(hold);
  assert.equal(await statusOf(diff), 200);
});
