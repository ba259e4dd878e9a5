// What `approve`, `deny` and `reply` share.
import { basename } from "node:path";
import { answers, openItem } from "../app/answer/answer.ts";
import type { Request } from "../app/answer/request.ts";
import { oneLine, printable } from "../base/printable.ts";
import type { InboxItem } from "../features/attention/inbox_item.ts";
import type { Delivery } from "../model/user_answer.ts";
import { canAsk, userAgrees } from "./ask.ts";
import { type Arguments, type ExitCode, type Flag, jsonFlag, UsageError } from "./command.ts";
import { describeDelivery } from "./delivery_view.ts";
import { failureOf } from "./failure.ts";
import { locate } from "./machines/locate.ts";
import { print, printError, printJson } from "./output.ts";

export const answerFlags: Record<string, Flag> = {
  item: { help: "Answer this item of `handback inbox`, or nothing", value: "ID" },
  json: jsonFlag,
};

/** Exits 1 unless the host has confirmed the answer, or it is queued. */
export async function runAnswer(verb: Request["verb"], args: Arguments): Promise<ExitCode> {
  try {
    const answered = await answer(verb, args);
    const { delivered, queued, item } = answered;
    if (args.has("json")) printJson(answered);
    else {
      print(describeDelivery(answered));
      if (item) print(describeItem(item));
    }
    return delivered || queued ? 0 : 1;
  } catch (error) {
    if (args.has("json")) printJson({ delivered: false, why: failureOf(error).message, item: null });
    throw error;
  }
}

async function answer(verb: Request["verb"], args: Arguments): Promise<Delivery & { item: InboxItem | null }> {
  const item = args.value("item");
  const [name = item, ...words] = args.positionals;
  const text = words.join(" ").trim() || undefined;
  if (!name) throw new UsageError(`${verb} needs a SESSION or an item's id. \`handback inbox\` shows who is waiting.`);
  const [queue, sendBack] = [args.has("queue"), args.has("send-back")];
  if (sendBack && text) throw new UsageError("--send-back has its own words. Leave out the TEXT.");
  if (verb === "reply" && !text && !sendBack) throw new UsageError("reply needs a TEXT, or the number of an option.");
  const { call, session } = await locate(name, { verb, item });
  if (verb === "reply" || item !== undefined || !canAsk()) {
    return call(answers[verb], { session, item, text, queue, sendBack });
  }

  // The request that the user read a moment ago may have been replaced.
  const open = await call(openItem, { verb, session });
  if ("delivered" in open) return open;
  if (!open.isNamed) {
    printError(describeItem(open.item));
    const agrees = await userAgrees(verb === "approve" ? "Approve it?" : "Deny it?");
    if (!agrees) return { delivered: false, why: "Nothing was sent.", item: null };
  }
  return call(answers[verb], { session: { host: open.item.host, id: open.item.session }, item: open.item.id, text });
}

function describeItem({ id, host, cwd, title, detail }: InboxItem): string {
  const lines = title.includes(detail) ? [] : printable(detail).split("\n");
  return [oneLine(`${basename(cwd)} ${host} [${id}]`), ...[oneLine(title, 600), ...lines].map((line) => `  ${line}`)]
    .join("\n");
}
