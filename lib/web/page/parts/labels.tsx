// Small marks that say whose something is, and how it stands.
import type { VNode } from "preact";
import type { BoardRow } from "../../../app/board.ts";
import type { Problem } from "../../../app/problems.ts";
import { ageOf } from "../state/live.ts";
import { Icon, type IconName } from "./icon.tsx";

export type Tone = "amber" | "violet" | "red" | "green" | "blue" | "grey";

export const NEEDS: Record<BoardRow["need"], [label: string, tone: Tone]> = {
  input: ["Waiting for you", "amber"],
  owed: ["Something open", "violet"],
  stale: ["Stale", "red"],
  done: ["Done", "green"],
  working: ["Working", "blue"],
  idle: ["Idle", "grey"],
  ended: ["Ended", "grey"],
};

const TESTS: Record<string, [label: string, tone: Tone, icon: IconName]> = {
  passed: ["Tests passed", "green", "check"],
  partial: ["Some tests passed", "amber", "alert"],
  failed: ["Tests failed", "red", "cross"],
  unverified: ["Tests unverified", "amber", "alert"],
};

export function TestsBadge({ tests }: { tests: BoardRow["tests"] }): VNode | null {
  const [label, tone, icon] = TESTS[tests] ?? [];
  return icon
    ? (
      <span class={`badge ${tone}`}>
        <Icon name={icon} />
        {label}
      </span>
    )
    : null;
}

export function Need({ need }: { need: BoardRow["need"] }): VNode {
  return (
    <span class={`status ${NEEDS[need][1]}`}>
      <Dot need={need} />
      {NEEDS[need][0]}
    </span>
  );
}

export function Dot({ need }: { need: BoardRow["need"] }): VNode {
  return <span class={`dot ${NEEDS[need][1]} ${need}`} />;
}

/** A project keeps its colour. */
export function Avatar({ name }: { name: string }): VNode {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 37 + letter.codePointAt(0)!) % 360, 0);
  return <span class="avatar" style={{ "--hue": hue }} data-letter={letters[0]} aria-hidden="true" />;
}

export function Whereabouts(
  { host, machine, branch }: Pick<BoardRow, "host" | "machine"> & { branch?: string | null },
): VNode {
  return (
    <span class="facts">
      <span>{host}{machine && ` on ${machine}`}</span>
      {branch && (
        <span>
          <Icon name="branch" />
          {branch}
        </span>
      )}
    </span>
  );
}

/** A component of its own, so that the passing seconds redraw nothing else. */
export function Age({ of }: { of: string | number }): VNode {
  return <time title={new Date(of).toLocaleString()}>{ageOf(of)}</time>;
}

export function Running({ running }: { running: BoardRow["running"] }): VNode | null {
  return running && (
    <p class="running">
      <span class="spinner" />
      <code>{running.what}</code>
      <Age of={running.since} />
    </p>
  );
}

export function Problems({ problems }: { problems: Problem[] }): VNode {
  return (
    <>
      {problems.map(({ message, lines }, at) => (
        <div class="callout red" key={at}>
          <Icon name="alert" />
          <div>
            <Sentence text={message} />
            {lines && <pre>{lines.join("\n")}</pre>}
          </div>
        </div>
      ))}
    </>
  );
}

/** Plain text, in which only backticks mean anything. */
export function Sentence({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((part, at) => at % 2 ? <code key={at}>{part}</code> : part)}</>;
}
