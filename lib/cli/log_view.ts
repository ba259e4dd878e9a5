import { basename } from "node:path";
import type { Entry, Verified } from "../app/log.ts";
import { oneLine } from "../base/printable.ts";
import { count } from "../base/wording.ts";

/** `ids` has the short form of each session's id. */
export function describeEntries(entries: Entry[], ids: ReadonlyMap<string, string>): string[] {
  const rows = entries.map(({ seq, at, kind, host, session, cwd, summary }) => [
    String(seq),
    localTime(at),
    oneLine(kind, 12),
    oneLine(`${host} ${ids.get(session) ?? session}`, 80),
    oneLine(basename(cwd), 24),
    oneLine(summary),
  ]);
  const widths = rows.reduce((most, row) => row.map((cell, i) => Math.max(cell.length, most[i] ?? 0)), [] as number[]);
  return rows.map((row) => row.map((cell, i) => cell.padEnd(widths[i]!)).join("  ").trimEnd());
}

export function describeVerification(result: Verified, isFile: boolean): string[] {
  const { problem, entries, pruned, prunedIntact, sealedAt, keys, trust } = result;
  const sound = count(entries, "entry", "entries");
  if (problem) {
    const place = `entry ${problem.entry}${isFile ? ` (line ${problem.line})` : ""}`;
    return [`FAILED at ${place}: ${oneLine(problem.message)}.`, `No fault was found in the ${sound} before it.`];
  }
  if (sealedAt === undefined) return ["OK: the log is empty."];
  const key = oneLine(keys.at(-1)!.key);
  const trusted: Record<Verified["trust"], string> = {
    given: `Signed by the key that you gave, ${key}.`,
    machine: `Signed by this machine's key, ${key}.`,
    log: `${isFile ? "No --key was given" : "This machine's key is lost or damaged"}, so the key that the log names ` +
      `was trusted: ${key}.\nThat rules out damage and casual edits, but not a log rewritten and signed with another ` +
      "key. To rule that out, pass --key with what `handback log key` printed on the machine that wrote it.",
  };
  return [
    `OK: ${sound}, sealed ${localTime(sealedAt)}.`,
    trusted[trust],
    ...pruned > 0 ? [`A signed anchor stands for ${count(pruned, "older entry", "older entries")}.`] : [],
    ...prunedIntact ? [] : ["Warning: those had failed verification before they were dropped."],
    ...keys.slice(1).map(({ entry }, i) =>
      `Warning: the key changed at entry ${entry}, as it does when one is lost. Before that it was ` +
      `${oneLine(keys[i]!.key)}; the newer key vouches only for the log as it found it.`
    ),
  ];
}

function localTime(at: number): string {
  const local = new Date(at - new Date(at).getTimezoneOffset() * 60_000);
  return local.toJSON()?.slice(0, 19).replace("T", " ") ?? String(at);
}
