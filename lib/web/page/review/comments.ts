// Comments on lines. They stay in this browser until they have been sent.
import { keyOf, type Who } from "../state/api.ts";
import { put, stored } from "../state/stored.ts";
import type { Line } from "./lines.ts";

export interface Comment {
  id: string;
  /** The diff that it was made on, such as "turn 3". */
  what: string;
  file: string;
  /** As they were then. */
  lines: Line[];
  text: string;
}

const comments = stored<Record<string, Comment[]>>("comments", {});

export function commentsOn(who: Who): Comment[] {
  return comments.value[keyOf(who)] ?? [];
}

export function saveComment(who: Who, comment: Comment): void {
  const all = commentsOn(who);
  const at = all.findIndex(({ id }) => id === comment.id);
  put(comments, keyOf(who), at < 0 ? [...all, comment] : all.with(at, comment));
}

export function dropComments(who: Who, dropped: Comment[]): void {
  const left = commentsOn(who).filter(({ id }) => !dropped.some((one) => one.id === id));
  put(comments, keyOf(who), left.length > 0 ? left : undefined);
}

/** Where its lines start now: the nearest place that has them all. Undefined once they have changed. */
export function placeOf({ lines: quoted }: Comment, lines: Line[]): number | undefined {
  const distance = (at: number): number => Math.abs(lines[at]!.number! - quoted[0]!.number!);
  return [...lines.keys()].filter((at) => quoted.every(({ text }, offset) => lines[at + offset]?.text === text))
    .sort((a, b) => distance(a) - distance(b))[0];
}

export function rangeOf({ lines }: Comment): string {
  const kept = lines.filter(({ text, number }) => text[0] !== "-" && number !== undefined);
  const [from, to] = [0, -1].map((end) => (kept.length > 0 ? kept : lines).at(end)!.number);
  return `${kept.length > 0 ? "" : "removed "}${from === to ? `line ${from}` : `lines ${from} to ${to}`}`;
}

export function promptOf(all: Comment[]): string {
  const sections = all.map((comment) => {
    const { file, what, lines, text } = comment;
    return [
      `${file}, ${rangeOf(comment)} (${what}):`,
      ...lines.map(({ text }) => `> ${text.slice(0, 300)}`),
      text.trim(),
    ].join("\n");
  });
  return ["Please address these comments on your changes.", ...sections].join("\n\n");
}
