// Adds sessions up to a report.
import { mapStrings, type Secret, withMarkers } from "../base/secret_values.ts";
import type { Judged } from "./judge_session.ts";
import { type Kind, KINDS, type Rate, type Report, type Skipped } from "./report.ts";
import type { PastSession } from "./sessions.ts";

export class Tally {
  readonly #report: Report;
  /** The marks of the stretches that have been counted. */
  readonly #counted = new Set<string>();
  readonly #leaked: Secret[] = [];

  constructor(skipped: Skipped[]) {
    const counts = { sessions: 0, turns: 0, calls: 0, shellCalls: 0, cannotTell: { answers: 0, calls: 0 } };
    this.#report = { ...counts, rates: [], skipped, findings: [] };
  }

  add({ host, id }: PastSession, { root, resume, stretches, leaked, skipped }: Judged): void {
    const report = this.#report;
    this.#leaked.push(...leaked);
    report.skipped.push(...skipped);
    for (const stretch of stretches) {
      if (stretch.mark && this.#counted.has(stretch.mark)) continue;
      if (stretch.mark) this.#counted.add(stretch.mark);
      // A fork begins with what has been counted.
      if (stretch === stretches[0]) report.sessions++;
      for (const name of ["turns", "calls", "shellCalls"] as const) report[name] += stretch[name];
      for (const name of ["answers", "calls"] as const) report.cannotTell[name] += stretch.cannotTell[name];
      const { answer } = stretch;
      if (answer) {
        const rate = this.#rateOf(host, answer.model);
        rate.answers++;
        rate.afterChanges += Number(answer.afterChanges);
      }
      for (const { at, ...found } of stretch.found) {
        if (found.model || answer) this.#rateOf(host, found.model).findings[found.kind]++;
        report.findings.push({ host, session: id, at: new Date(at).toISOString(), project: root, ...found, resume });
      }
    }
  }

  report(): Report {
    this.#report.findings.sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.at.localeCompare(a.at));
    this.#report.rates.sort((a, b) => b.answers - a.answers);
    // A value that one call gave away may stand bare in the words of another.
    return mapStrings(
      this.#report,
      (text) => withMarkers(text, this.#leaked.filter(({ value }) => text.includes(value)), () => "***"),
    );
  }

  #rateOf(host: string, model = "unknown"): Rate {
    const { rates } = this.#report;
    const known = rates.find((rate) => rate.host === host && rate.model === model);
    if (known) return known;
    const findings = Object.fromEntries(KINDS.map((kind) => [kind, 0])) as Record<Kind, number>;
    return rates[rates.push({ host, model, answers: 0, afterChanges: 0, findings }) - 1]!;
  }
}
