// What the output of a build, linter, type check, deploy or git command plainly shows.
import type { CheckKind, Signs } from "../../../model/check.ts";
import { visibleText } from "../output/plain.ts";

const END_CHARACTERS = 16_000;
const END_HASHES = 10;

const FAILURES: readonly (readonly [CheckKind, RegExp])[] = [
  ["types", /\berror TS\d{4,5}:|^Found [1-9]\d* errors? in \d+ files? \(|^[1-9]\d* errors?, \d+ warnings?, \d+ info/m],
  [
    "lint",
    /\d problems? \([1-9]\d* errors?|^Found [1-9]\d* errors?\.$|^[1-9]\d* issues:$|, [1-9]\d* offenses? detected$/m,
  ],
  [
    "build",
    /^error: could not compile |\bBUILD FAIL(?:ED|URE)\b|\bBuild (?:failed|FAILED)\b|^Failed to compile|^error during build/m,
  ],
  ["deploy", /^(?:Error: )?(?:Deploy(?:ment)? failed|UPGRADE FAILED|failed to deploy)\b/im],
  ["publish", /^npm (?:error|ERR!) code E\w+|^error: failed to publish|^ERROR +HTTPError: /m],
  ["commit", /^(?:nothing to commit|no changes added to commit|nothing added to commit)\b/m],
  [
    "push",
    /^error: failed to push some refs|^ ! \[(?:remote )?rejected\]|^fatal: (?:could not read|unable to access|Authentication failed)/im,
  ],
];

const WARNINGS = /\d problems? \(\d+ errors?, [1-9]\d* warnings?\)|^Found [1-9]\d* warnings?\b/m;

export function signsIn(output = ""): Signs {
  const text = visibleText(
    output.length > 2 * END_CHARACTERS
      ? `${output.slice(0, END_CHARACTERS)}\n${output.slice(-END_CHARACTERS)}`
      : output,
  );
  // Only the start of an id is kept, since a long hex word may be a key.
  const ids = (text.match(/\b[\da-f]{7,40}\b/g) ?? []).map((id) => id.slice(0, 7));
  return {
    failures: FAILURES.filter(([, pattern]) => pattern.test(text)).map(([kind]) => kind),
    warned: WARNINGS.test(text) || undefined,
    hashes: [...new Set([...ids.slice(0, END_HASHES), ...ids.slice(-END_HASHES)])],
  };
}
