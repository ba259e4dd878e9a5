import { hosts } from "../../adapters/hosts.ts";
import { disabledParts } from "../config/disabled.ts";
import { recordFault } from "../store/faults.ts";
import { messageOf } from "../base/errors.ts";
import { type Env, stateDir } from "../base/paths.ts";
import { readStdin, writeAll } from "../base/stdio.ts";
import { decodeText } from "../base/decode.ts";
import { handleEvent } from "./pipeline.ts";

const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;

/** One event on stdin, the host's JSON on stdout. Whatever goes wrong, the answer is `{}`, which decides nothing. */
export async function serveHook(host: string | undefined): Promise<void> {
  // The moment that the host started us: it orders events, and brackets a call's writes, better than any later one.
  const startedAt = Math.floor(performance.timeOrigin);
  let reply: object = {};
  try {
    const input = readStdin(MAX_PAYLOAD_BYTES);
    if (disabledParts(process.env) !== "all") {
      reply = await replyTo(host ?? "", parsePayload(input), process.env, startedAt);
    }
  } catch (error) {
    recordFault(stateDir(), { at: Date.now(), host: host ?? "", message: messageOf(error) });
  }
  writeAll(1, `${JSON.stringify(reply)}\n`);
}

/** The host's JSON for one of its payloads. */
export async function replyTo(host: string, payload: unknown, env: Env, now: number): Promise<object> {
  if (!Object.hasOwn(hosts, host)) {
    throw new Error(`"${host}" is not a host (${Object.keys(hosts).join(", ")}); run \`handback install\` again`);
  }
  const { adapter } = await hosts[host]!.adapter();
  const event = adapter.parse(payload, env);
  return event ? adapter.render(await handleEvent({ host, adapter, event, env, now }), event, payload) : {};
}

function parsePayload(input: Buffer | undefined): unknown {
  if (!input) throw new Error(`the event was larger than ${MAX_PAYLOAD_BYTES / 1024 / 1024} MB and was not read`);
  const text = decodeText(input);
  if (text.trim() === "") throw new Error("stdin was empty; a hook expects one event as JSON");
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message can quote the input, and the input can hold secrets.
    throw new Error(`stdin was not JSON, or was cut off after ${input.length} bytes`);
  }
}
