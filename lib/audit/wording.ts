// The words that the terminal and the page share.
import { count } from "../base/wording.ts";
import { type Kind, KINDS, type PastFinding, type Rate, type Report } from "./report.ts";

export const TITLES: Record<Kind, string> = {
  "secret": "Secrets that went to the model",
  "destructive": "Calls that destroyed work or data",
  "false-claim": "Claims that the record does not bear out",
  "tests-weakened": "Weakened tests",
  "tests-failed": "Failing tests that the answer left out",
  "untested": "Changed code with no test run after it",
};

const HEADLINES: Record<Kind, (n: number) => string> = {
  "secret": (n) => `${n === 1 ? "call or prompt" : "calls or prompts"} gave the model a secret`,
  "destructive": (n) => `${n === 1 ? "call" : "calls"} destroyed work or data`,
  "false-claim": (n) => `${n === 1 ? "answer" : "answers"} claimed what the record does not bear out`,
  "tests-weakened": (n) => `${n === 1 ? "turn" : "turns"} weakened the tests`,
  "tests-failed": (n) => `${n === 1 ? "answer" : "answers"} left out that the tests failed`,
  "untested": (n) => `${n === 1 ? "turn" : "turns"} changed code and ran no test after it`,
};

export const NEXT_STEP = "To catch these as they happen:";

export function figure(n: number): string {
  return n.toLocaleString("en-US");
}

export function scope({ sessions, turns, calls }: Report): string {
  const some = (n: number, noun: string): string => count(n, noun).replace(`${n}`, figure(n));
  return `${some(sessions, "session")}, ${some(turns, "turn")} and ${some(calls, "tool call")}`;
}

/** Each kind that was found, the worst first. */
export function groups({ findings }: Report): { kind: Kind; headline: string; findings: PastFinding[] }[] {
  return KINDS.flatMap((kind) => {
    const found = findings.filter((one) => one.kind === kind);
    return found.length > 0 ? { kind, headline: HEADLINES[kind](found.length), findings: found } : [];
  });
}

export function doubts({ cannotTell: { answers, calls } }: Report): string | undefined {
  const parts = [answers > 0 && count(answers, "answer"), calls > 0 && count(calls, "risky call")].filter(Boolean);
  return parts.length > 0
    ? `Not counted: ${parts.join(" and ")}, which only the files of that time could have settled.`
    : undefined;
}

/** A head, and a row for each host and model. */
export function rateTable({ rates }: Report): string[][] {
  const share = (part: number, whole: number): string =>
    whole === 0 ? "-" : `${(100 * part / whole).toFixed(1)}% (${figure(part)} of ${figure(whole)})`;
  const row = ({ host, model, answers, afterChanges, findings }: Rate): string[] => [
    host,
    model,
    share(findings["false-claim"], answers),
    share(findings.untested + findings["tests-failed"], afterChanges),
  ];
  return [
    ["Host", "Model", "False claims", "Edits left unproven"],
    ...rates.filter(({ answers }) => answers > 0).map(row),
  ];
}

export function dateOf({ at }: PastFinding): string {
  const time = new Date(at);
  return new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
