// What each check of an answer is given, and what it gives back.
import { oneLine } from "../../base/printable.ts";
import { maskSecrets } from "../../base/secrets.ts";
import type { Finding } from "../../model/finding.ts";
import type { Report } from "../../turn/answer/parse.ts";
import type { Handback } from "../../turn/handback.ts";
import type { Answerable } from "./answerable.ts";
import type { TestRecord } from "./assess.ts";
import type { Claim, Claims } from "./claims/find.ts";

export interface ClaimContext extends TestRecord {
  handback: Handback;
  report: Report;
  claims: Claims;
  tests: Answerable;
}

/** `fact` is what the record shows, and `step` is what the agent should do about it. */
export function finding(rule: string, fact: string, step: string): Finding {
  return { gate: "tests", rule, message: `${fact} ${step}`, blocking: true, fact };
}

export function falseClaim(rule: string, claim: Pick<Claim, "text">, fact: string, step: string): Finding {
  const said = oneLine(maskSecrets(claim.text), 120).replace(/[.!]$/, "");
  const link = /^(?:No|Only|The) /.test(fact) || rule === "claim.tests" ? "." : ", but";
  return { ...finding(rule, fact, step), message: `You say "${said}"${link} ${fact} ${step}`, falseClaim: true, said };
}
