// What each check of an answer is given, and what it gives back.
import { oneLine } from "../../base/printable.ts";
import type { Finding } from "../../model/finding.ts";
import type { Session } from "../../model/session.ts";
import type { Report } from "../../turn/answer/parse.ts";
import type { Handback } from "../../turn/handback.ts";
import type { Assessment, Evidence } from "./assess.ts";
import type { Claim, Claims } from "./claims/find.ts";
import type { Project } from "./project.ts";

/** All that the tests gate goes by. */
export interface TestRecord {
  session: Session;
  evidence: Evidence;
  /** The session's files that are edited and not yet committed. */
  uncommitted: string[];
  project: Project;
}

export interface Hearing extends TestRecord {
  handback: Handback;
  report: Report;
  claims: Claims;
  tests: Assessment;
  /** The turn changed code since the last stop that stood. */
  proofDue: boolean;
}

export type Objection = Pick<Finding, "rule" | "message" | "falseClaim" | "fact"> | undefined;

/** The message is what was said, the fact, and the next step. */
export function falseClaim(rule: string, said: string, fact: string, step?: string): Objection {
  return { rule, message: [said, fact, step].filter(Boolean).join(" "), falseClaim: true, fact };
}

export function youSay({ text }: Claim): string {
  return `You say "${oneLine(text, 120).replace(/[.!]$/, "")}"`;
}
