import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { DECISION } from "../support/answers.ts";
import { DirectAgent } from "../support/direct_agent.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";

const AGENTS = 12;

Deno.test("several devices answer at once while agents write and connections break, and no note is lost", async () => {
  using box = new Sandbox();
  box.initRepo();
  box.configure({ report: { mode: "off" } });
  await using server = await startServer(box);
  const tokens = [];
  for (let at = 0; at < 4; at++) tokens.push((await server.pair(box.json(["pair"]).pairUrl)).token);
  const agents = Array.from({ length: AGENTS }, (_, at) => new DirectAgent(box, `agent-${at}`));

  const watching = tokens.map(async (token) => {
    let board = { revision: "", rows: [] };
    await waitUntil(
      async () => {
        board = (await server.send(`/api/board?after=${board.revision}`, { token })).json ?? board;
        return board.rows.filter(({ items, queued }) => items.length === 1 && queued.length === tokens.length)
          .length === AGENTS;
      },
      () => JSON.stringify(board),
      90_000,
    );
  });
  const head = (line, more = "") =>
    `${line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${tokens[0]}\r\n${more}\r\n`;
  const broken = ["\0garbage\r\n\r\n", head("GET /api/board"), `${head("POST /api/reply", "Content-Length: 99\r\n")}{`];
  const noting = [];
  for (const [at, agent] of agents.entries()) {
    await agent.prompt();
    await agent.stop(DECISION);
    const socket = connect(server.port, "127.0.0.1").on("error", () => {});
    await once(socket, "connect");
    socket.write(broken[at % broken.length], () => socket.destroy());
    noting.push(...tokens.map((token, device) =>
      waitUntil(async () => {
        const input = { session: agent.id, item: "none", queue: true, text: `Note ${device}` };
        const { status, json } = await server.send("/api/reply", { token, body: { input } });
        assert.ok(json.queued || status === 429, JSON.stringify(json));
        return json.queued;
      }, () =>
        "a note to be taken", 90_000)
    ));
  }
  await Promise.all([...noting, ...watching]);
  for (const { queued } of box.json(["board"])) {
    assert.deepEqual(
      queued.sort(),
      tokens.map((_, device) => `Note ${device}`),
    );
  }
});
