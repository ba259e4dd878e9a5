// What handback knows of a turn, and its answer may not say.
import { oneLine } from "../../base/printable.ts";
import { someOf } from "../../base/wording.ts";
import type { OwedItem } from "../../model/attention.ts";
import { describeFinding } from "../../model/finding.ts";
import type { Session } from "../../model/session.ts";
import type { Turn } from "../../model/turn.ts";
import { bodyText, sectionOf } from "../../turn/answer/parse.ts";
import type { Handback } from "../../turn/handback.ts";

type Warning = Omit<OwedItem, "id">;

/** What the tests gate saw as it closed the turn. */
export interface TestsSeen {
  /** A run of this turn failed. */
  failed: boolean;
  weakened: string[];
}

export function falseClaimIn({ findings }: Turn): Warning | undefined {
  const claims = findings.filter(({ falseClaim }) => falseClaim);
  if (claims.length === 0) return undefined;
  const facts = [
    ...new Set(
      claims.flatMap((claim) => describeFinding({ ...claim, said: claim.said && oneLine(claim.said, 100) }) ?? []),
    ),
  ];
  return warning("false-claim", facts[0] ?? "The record contradicts the answer.", facts.slice(1));
}

/** For a stop that stands. */
export function warningsAt({ turn, proof, attention }: Session, handback: Handback, tests?: TestsSeen): Warning[] {
  const { text, answer, changed } = handback;
  const claim = falseClaimIn(turn);
  const isTold = turn.findings.some(({ rule }) => rule === "claim.tests") ||
    sectionOf(answer, "BROKEN")?.items.some((item) => /\b(?:test|spec|suite)s?\b/i.test(item.title + bodyText(item)));
  const state = tests && !isTold && (changed.length > 0 || tests.failed) ? proof.tests : undefined;
  return [
    claim,
    state === "failed" && warning("tests-failed", `Tests failed: ${proof.note}`),
    state === "unverified" && attention.headless && warning("tests-unverified", `Tests unverified: ${proof.note}`),
    tests?.weakened.length &&
    warning("tests-weakened", `Tests weakened: ${someOf(tests.weakened, 2)}`, tests.weakened.slice(2)),
    attention.headless && text === undefined && noAnswer(undefined),
  ].filter((one) => typeof one === "object");
}

/** For a headless run, whose end no person has seen. */
export function noAnswer(why: string | undefined): Warning {
  return warning("no-answer", `The run ended with no answer.${why ? ` ${why}` : ""}`);
}

export function toRotate(name: string): Warning {
  const detail = "Its value has reached the agent's model, and so its provider and the host's transcript.";
  return { kind: "pending", reason: "secret", title: `Rotate ${oneLine(name, 80)}`, detail };
}

export function gaveUp(error: string): string {
  return `${error.endsWith("being retried)") ? "A request failed" : "The host gave up"}: ${oneLine(error)}`;
}

function warning(reason: OwedItem["reason"], title: string, lines: string[] = []): Warning {
  return {
    kind: "broken",
    reason,
    title: oneLine(title, 300),
    detail: lines.slice(0, 20).map((line) => oneLine(line, 300)).join("\n"),
  };
}
