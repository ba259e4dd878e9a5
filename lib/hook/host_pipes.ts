import { decodeText } from "../base/decode.ts";
import { codeOf, messageOf } from "../base/errors.ts";
import { stateDir } from "../base/paths.ts";
import { exitIfAbandoned, ownStdio, readStdinWithin, writeStdoutWithin } from "../base/timed_stdio.ts";
import { recordInternalError } from "../store/internal_errors.ts";

const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;
const PATIENCE_MS = 3000;

/** Takes the event off stdin. The function that it returns gives the payload, or throws what is wrong with it. */
export async function receivePayload(): Promise<() => unknown> {
  ownStdio();
  let payload: unknown;
  const { bytes, end } = await readStdinWithin(PATIENCE_MS, MAX_PAYLOAD_BYTES, (bytes) => {
    if (bytes.subarray(-8).toString("latin1").trimEnd().endsWith("}")) payload = parsed(bytes);
    return payload !== undefined;
  });
  return () => {
    if (end === "too-large") {
      throw new Error(`the event was larger than ${MAX_PAYLOAD_BYTES / 1024 / 1024} MB and was not read`);
    }
    if (end !== "whole") payload = parsed(bytes);
    if (payload !== undefined) return payload;
    if (end === "timed-out") throw new Error(`stdin stayed open with no whole event, after ${bytes.length} bytes`);
    if (decodeText(bytes).trim() === "") throw new Error("stdin was empty; a hook expects one event as JSON");
    throw new Error(`stdin was not JSON, or was cut off after ${bytes.length} bytes`);
  };
}

/** The hook's last step. Never throws. */
export async function sendReply(host: string, reply: object): Promise<void> {
  const lost = (cause: string): void =>
    recordInternalError(stateDir(), { at: Date.now(), host, message: `the reply did not reach the host: ${cause}` });
  try {
    const lines = [reply].flat().map((line) => `${JSON.stringify(line)}\n`).join("");
    if (!await writeStdoutWithin(PATIENCE_MS, lines)) lost("nobody read stdout");
  } catch (error) {
    // A host that was interrupted has stopped listening.
    if (codeOf(error) !== "EPIPE") lost(messageOf(error));
  }
  exitIfAbandoned();
}

function parsed(bytes: Buffer): unknown {
  try {
    return JSON.parse(decodeText(bytes));
  } catch {
    // The parser's own message can quote the input, and the input can hold secrets.
    return undefined;
  }
}
