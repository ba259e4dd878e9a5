import { oneLine } from "../../base/printable.ts";
import { displayPath } from "../../base/within.ts";
import { count, someOf } from "../../base/wording.ts";
import type { OwedItem } from "../../model/attention.ts";
import type { Session } from "../../model/session.ts";
import { quoteWord } from "../../shell/quote.ts";
import type { Loss } from "../../workspace/losses.ts";

/** With more, the command takes the whole turn back. */
const MAX_NAMED = 8;

/** `shortId` is one that `undo` accepts. */
export function lossNotice(losses: Loss[], { root, turn }: Session, shortId: string): Omit<OwedItem, "id"> {
  const nameOf = ({ path }: Loss): string => displayPath(path, root);
  const listed = (some: Loss[]): string => someOf(some.map((loss) => oneLine(nameOf(loss), 80)), 5);
  const verbs = [...new Set(losses.map(({ how }) => how))].join(" or ");
  const [saved, unsaved] = [losses.filter((loss) => loss.saved), losses.filter((loss) => !loss.saved)];
  const names = saved.map(nameOf);
  const canName = names.length <= MAX_NAMED && names.every((name) => name === oneLine(name, 200));
  const words = [
    "handback",
    "undo",
    oneLine(shortId),
    "--turn",
    String(turn.number),
    ...canName ? ["--", ...names] : [],
  ];
  return {
    kind: "broken",
    reason: "loss",
    title: `Turn ${turn.number} ${verbs} uncommitted work in ${count(losses.length, "file")}: ${listed(losses)}`,
    detail: [
      saved.length > 0 && `To bring it back: ${words.map(quoteWord).join(" ")}`,
      unsaved.length > 0 && `No checkpoint has ${listed(unsaved)}.`,
    ].filter(Boolean).join("\n"),
    paths: losses.slice(0, 50).map(({ path }) => path),
  };
}
