// Gathers the files of each past session, and tells their steps in one order.
import { filesAt, logsIn } from "../../adapters/common/past_files.ts";
import { messageOf } from "../base/errors.ts";
import type { PastLog, PastReader, PastStep } from "../model/past.ts";
import type { Report } from "./report.ts";

export interface PastSession {
  host: string;
  id: string;
  bytes: number;
  logs: (PastLog & { file: string })[];
}

export interface Search {
  readers: ReadonlyMap<string, PastReader>;
  places: string[];
  /** What has not changed since then is left out. */
  since: number;
  skip(skipped: Report["skipped"][number]): void;
}

export function findSessions({ readers, places, since, skip }: Search): PastSession[] {
  const sessions = new Map<string, PastSession>();
  const files = new Map(places.values().flatMap((place) => filesAt(place)).map((one) => [one.file, one]));
  // A fork repeats its parent, and the one that is read first gets the findings.
  for (const { file, bytes, changedAt } of [...files.values()].sort((a, b) => a.bornAt - b.bornAt)) {
    if (changedAt < since || bytes === 0) continue;
    try {
      const { host, logs } = logsIn(file, readers);
      for (const log of logs.filter(({ updatedAt = changedAt }) => updatedAt >= since)) {
        const session = sessions.get(`${host} ${log.session}`) ?? { host, id: log.session, bytes: 0, logs: [] };
        sessions.set(`${host} ${log.session}`, session);
        session.logs.push({ ...log, file });
        session.bytes += bytes / logs.length;
      }
    } catch (error) {
      skip({ file, why: messageOf(error) });
    }
  }
  return [...sessions.values()];
}

export type ToldStep = PastStep & { isSubagent?: boolean };

/** By time. Of a subagent, only what it did. A file that fails is read as far as it can be. */
export function* stepsOf({ logs }: PastSession, skip: Search["skip"]): Generator<ToldStep> {
  function* stepsIn({ steps, isSubagent, file }: PastSession["logs"][number]): Generator<ToldStep, undefined> {
    try {
      for (const step of steps()) {
        if (!isSubagent) yield step;
        else if (step.kind === "call" || step.kind === "unseen") yield { ...step, isSubagent };
      }
    } catch (error) {
      skip({ file, why: messageOf(error) });
    }
  }
  // A long session has hundreds of subagents, so each file is opened only for its turn.
  const waiting = logs.flatMap((log) => {
    const [first] = logs.length === 1 ? [{ at: 0 }] : stepsIn(log);
    return first ? { at: first.at, rest: stepsIn(log), step: undefined as ToldStep | undefined } : [];
  });
  try {
    while (waiting.length > 0) {
      const next = waiting.reduce((first, one) => one.at < first.at ? one : first);
      if (next.step) yield next.step;
      next.step = next.rest.next().value;
      if (next.step) next.at = next.step.at;
      else waiting.splice(waiting.indexOf(next), 1);
    }
  } finally {
    for (const { rest } of waiting) rest.return(undefined);
  }
}
