// The server is a stand-in that follows Codex's schema. tests/hosts answers commands and patches in the real one.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { WebSocketServer } from "ws";
import { answer } from "../../adapters/codex/channel.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const RESULTS = {
  "thread/loaded/list": { data: ["t"] },
  "thread/resume": { thread: { status: { activeFlags: ["waitingOnApproval"] } } },
};

/** What the server gets in answer to `request`, through a home folder whose name no URL can carry. */
async function resultOf(request, title, kind) {
  using box = new Sandbox();
  const home = join(box.dir, "René B");
  fs.mkdirSync(join(home, "app-server-control"), { recursive: true });
  const server = createServer();
  await once(server.listen(join(box.dir, "plain.sock")), "listening");
  fs.symlinkSync(join(box.dir, "plain.sock"), join(home, "app-server-control", "app-server-control.sock"));
  let given;
  const sockets = new WebSocketServer({ server }).on("connection", (socket) => {
    const send = (message) => socket.send(JSON.stringify(message));
    socket.on("message", (data) => {
      const { id, method, result } = JSON.parse(data);
      if (id && method) send({ id, result: RESULTS[method] ?? {} });
      if (method === "thread/resume") send({ id: 7, ...request });
      if (!method) given = result, send({ method: "serverRequest/resolved", params: { requestId: id } });
    });
  });
  try {
    const wait = { callId: "call", title };
    const session = { id: "t", transcript: join(home, "sessions", "rollout.jsonl"), waits: [wait] };
    const { delivered, why } = await answer(session, wait, { kind });
    assert.ok(delivered, why);
    return given;
  } finally {
    for (const socket of sockets.clients) socket.terminate();
    await once(server.close(), "close");
  }
}

Deno.test("each kind of Codex's requests gets an answer in its own shape", { ignore: isWindows }, async () => {
  const permissions = { network: { enabled: true } };
  const command = { method: "item/commandExecution/requestApproval", params: { itemId: "call" } };
  const wider = { method: "item/permissions/requestApproval", params: { itemId: "call", permissions } };
  const mcp = {
    method: "mcpServer/elicitation/request",
    params: { serverName: "my-shop", _meta: { codex_approval_kind: "mcp_tool_call" } },
  };
  assert.deepEqual(await resultOf(command, "Allow Bash", "approve"), { decision: "accept" });
  assert.deepEqual(await resultOf(wider, "Allow more", "approve"), { permissions, scope: "turn" });
  assert.deepEqual(await resultOf(wider, "Allow more", "deny"), { permissions: {}, scope: "turn" });
  assert.equal((await resultOf(mcp, "Allow mcp__my_shop__order", "deny")).action, "decline");
});
