// What `approve`, `deny` and `reply` share.
import { messageOf } from "../../base/errors.ts";
import { printable } from "../../base/printable.ts";
import { withStoreAsync } from "../../app/open_store.ts";
import { type Arguments, type ExitCode, type Flag, jsonFlag, UsageError } from "../command.ts";
import { print, printJson } from "../output.ts";
import { sessionNamed } from "../pick_session.ts";
import { answerAgent } from "./answer.ts";
import type { Request } from "./request.ts";

export const answerFlags: Record<string, Flag> = {
  item: { help: "Answer this item of `handback inbox`, or nothing", value: "ID" },
  json: jsonFlag,
};

/** Exits 1 unless the host has confirmed the answer. */
export async function runAnswer(verb: Request["verb"], args: Arguments): Promise<ExitCode> {
  const [name, ...words] = args.positionals;
  const text = words.join(" ").trim() || undefined;
  try {
    if (!name) throw new UsageError(`${verb} needs a SESSION. \`handback inbox\` shows who is waiting.`);
    if (verb === "reply" && !text) throw new UsageError("reply needs a TEXT, or the number of an option.");
    const request = { verb, text, item: args.value("item") };
    const { delivered, why } = await withStoreAsync((store) => answerAgent(store, sessionNamed(store, name), request));
    if (args.has("json")) printJson({ delivered, why });
    else print(printable(`${delivered ? "Delivered." : "Not delivered."} ${why}`));
    return delivered ? 0 : 1;
  } catch (error) {
    if (args.has("json")) printJson({ delivered: false, why: messageOf(error) });
    throw error;
  }
}
