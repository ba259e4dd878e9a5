// Gathers the files of each past session, and tells their steps in one order.
import { filesAt, logsIn } from "../../adapters/common/past_files.ts";
import { hosts } from "../../adapters/hosts.ts";
import { messageOf } from "../base/errors.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { PastLog, PastReader, PastStep } from "../model/past.ts";
import type { Skipped } from "./report.ts";

type Readers = ReadonlyMap<string, PastReader>;

export interface PastSession {
  host: string;
  id: string;
  files: string[];
  bytes: number;
  hasSubagents: boolean;
}

export async function loadReaders(): Promise<Readers> {
  const readers = new Map<string, PastReader>();
  for (const [name, { past }] of Object.entries(hosts)) if (past) readers.set(name, (await past()).past);
  return readers;
}

/** The oldest first. What has not changed `since` is left out. */
export function findSessions(readers: Readers, places: string[], since: number, skipped: Skipped[]): PastSession[] {
  const sessions = new Map<string, PastSession>();
  const files = new Map(places.values().flatMap((place) => filesAt(place)).map((one) => [one.file, one]));
  for (const { file, bytes, changedAt } of [...files.values()].sort((a, b) => a.bornAt - b.bornAt)) {
    if (changedAt < since || bytes === 0) continue;
    try {
      const { host, logs } = logsIn(file, readers);
      for (const { session: id, isSubagent } of logs.filter(({ updatedAt = changedAt }) => updatedAt >= since)) {
        const session = sessions.get(`${host} ${id}`) ?? { host, id, files: [], bytes: 0, hasSubagents: false };
        sessions.set(`${host} ${id}`, session);
        if (session.files.at(-1) !== file) session.files.push(file);
        session.bytes += bytes / logs.length;
        session.hasSubagents ||= isSubagent === true;
      }
    } catch (error) {
      skipped.push({ file, why: messageOf(error) });
    }
  }
  return [...sessions.values()];
}

export type ToldStep = PastStep & { isSubagent?: boolean };

/** By time. Of a subagent, only what it did. A file that fails is read as far as it can be. */
export function* stepsOf({ id, files }: PastSession, readers: Readers, skipped: Skipped[]): Generator<ToldStep> {
  const logs = files.flatMap((file) => logsIn(file, readers, id).logs.map((log) => ({ ...log, file })));
  function* stepsIn({ steps, isSubagent, file }: PastLog & { file: string }): Generator<ToldStep, undefined> {
    try {
      for (const step of steps()) {
        if (!isSubagent) yield step;
        else if (step.kind === "call" || step.kind === "unseen") yield { ...step, isSubagent };
      }
    } catch (error) {
      if (!skipped.some((one) => one.file === file)) skipped.push({ file, why: messageOf(error) });
    }
  }
  // A long session has hundreds of subagents, so each file is opened only for its turn.
  const waiting = logs.flatMap((log) => {
    const [first] = logs.length === 1 ? [{ at: 0 }] : stepsIn(log);
    return first ? { at: first.at, rest: stepsIn(log), step: undefined as ToldStep | undefined } : [];
  });
  // A session may be in two files, as when its host has converted the older one.
  const hasCopies = logs.filter(({ isSubagent }) => !isSubagent).length > 1;
  const toldBy = new Map<string, object>();
  function isCopy(step: ToldStep, log: object): boolean {
    const what = step.kind === "call" ? step.call.id : "text" in step && fingerprint(step.text);
    const mark = `${step.at} ${step.kind} ${what}`;
    if (!toldBy.has(mark)) toldBy.set(mark, log);
    return toldBy.get(mark) !== log;
  }
  try {
    while (waiting.length > 0) {
      const next = waiting.reduce((first, one) => one.at < first.at ? one : first);
      if (next.step && !(hasCopies && isCopy(next.step, next))) yield next.step;
      next.step = next.rest.next().value;
      if (next.step) next.at = next.step.at;
      else waiting.splice(waiting.indexOf(next), 1);
    }
  } finally {
    for (const { rest } of waiting) rest.return(undefined);
  }
}
