import type { TurnView } from "../../app/show.ts";
import { describeTurn } from "../turn_view.ts";
import { printable } from "../../base/printable.ts";
import type { Entry } from "./entries.ts";
import { type Span, span } from "./lines.ts";

/** Printable text never has it, so an answer cannot pose as a heading. */
const HEADING = "\0";

/** All that is known of an agent's last turn, and then what it is owed. */
export function detailsOf({ items }: Entry, turn: TurnView): Span[] {
  const owed = items.flatMap((
    { kind, title, detail },
  ) => [`  ${kind.toUpperCase()}  ${title}`, ...detail.split("\n").filter(Boolean).map((line) => `    ${line}`)]);
  return [...describeTurn(turn, (text) => HEADING + text), ...owed.length > 0 ? ["", `${HEADING}Inbox`, ...owed] : []]
    .flatMap((line) => line.split("\n"))
    .map((line) => line.startsWith(HEADING) ? span(printable(line.slice(1)), "bold") : span(printable(line)));
}
