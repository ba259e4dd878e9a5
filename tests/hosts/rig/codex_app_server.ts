// Codex's own view of its hooks, through the JSON-RPC of `codex app-server`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Json, Launch } from "./host.ts";

type Call = (method: string, params: unknown) => Promise<Json>;

/** Approves every hook, as the user does in `/hooks`. */
export function trustHooks(launch: Launch): Promise<void> {
  return withAppServer(launch, async (call) => {
    const { hooks, errors } = (await call("hooks/list", { cwds: [launch.cwd] })).data[0];
    if (hooks.length === 0) throw new Error(`Codex found no hooks: ${JSON.stringify(errors)}`);
    const value = Object.fromEntries(hooks.map((hook: Json) => [hook.key, { trusted_hash: hook.currentHash }]));
    await call("config/batchWrite", { edits: [{ keyPath: "hooks.state", value, mergeStrategy: "upsert" }] });
  });
}

async function withAppServer<T>({ argv, env, cwd }: Launch, use: (call: Call) => Promise<T>): Promise<T> {
  const child = spawn(argv[0]!, [...argv.slice(1), "app-server"], { cwd, env, timeout: 60_000 });
  const closed = once(child, "close");
  let stderr = "";
  child.stderr.on("data", (text) => stderr += text);
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message: unknown) => child.stdin.write(`${JSON.stringify(message)}\n`);
  let lastId = 0;

  const call: Call = async (method, params) => {
    send({ id: ++lastId, method, params });
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = JSON.parse(line.value);
      if (message.method || message.id !== lastId) continue;
      if (message.error) throw new Error(`${method}: ${message.error.message}`);
      return message.result;
    }
    throw new Error(`codex app-server ended during ${method}: ${stderr}`);
  };

  try {
    await call("initialize", { clientInfo: { name: "handback-tests", version: "0" } });
    send({ method: "initialized" });
    return await use(call);
  } finally {
    child.stdin.end();
    await closed;
  }
}
