// JSON-RPC with the server that Codex's terminals share.
import { on, once } from "node:events";
import * as v from "valibot";
import WebSocket from "ws";
import { realPath } from "../../lib/base/project_root.ts";
import { version } from "../../lib/base/version.ts";
import { match, optionalText } from "../common/payload.ts";

const TIMEOUT_MS = 6000;

const messageSchema = v.object({
  id: v.optional(v.union([v.number(), v.string()])),
  method: optionalText,
  params: v.optional(v.unknown()),
  result: v.optional(v.unknown()),
  error: v.optional(v.object({ message: v.string() })),
});

export type Message = v.InferOutput<typeof messageSchema>;

export interface Connection {
  call(method: string, params: object): Promise<unknown>;
  respond(id: Message["id"], result: object): void;
  /** The first message that fits, be it one that has come already. */
  find(fits: (message: Message) => boolean): Promise<Message>;
}

/** All that waits throws once the time for the whole talk is up. */
export async function withControlSocket<T>(path: string, use: (connection: Connection) => Promise<T>): Promise<T> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // The file is a link to a plain path. Its own may have characters that a URL cannot carry.
  const socket = new WebSocket(`ws+unix://${realPath(path)}:/`, { perMessageDeflate: false }).on("error", () => {});
  const incoming = on(socket, "message", { signal });
  const heard: Message[] = [];
  const send = (message: object): void => socket.send(JSON.stringify(message));
  let lastId = 0;
  const connection: Connection = {
    async call(method, params) {
      const id = `handback-${++lastId}`;
      send({ id, method, params });
      const { result, error } = await connection.find((message) => message.id === id && !message.method);
      if (error) throw new Error(error.message);
      return result;
    },
    respond: (id, result) => send({ id, result }),
    async find(fits) {
      while (!heard.some(fits)) {
        heard.push(
          match(messageSchema, JSON.parse(String((await incoming.next()).value?.[0]))) ?? { method: undefined },
        );
      }
      return heard.find(fits)!;
    },
  };
  try {
    await once(socket, "open", { signal });
    await connection.call("initialize", { clientInfo: { name: "handback", version } });
    send({ method: "initialized" });
    return await use(connection);
  } finally {
    await incoming.return?.();
    socket.terminate();
  }
}
