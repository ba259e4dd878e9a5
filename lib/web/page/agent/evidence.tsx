import type { ComponentChildren, VNode } from "preact";
import type { TurnView } from "../../../app/show.ts";
import { describeFinding } from "../../../model/finding.ts";
import { Icon } from "../parts/icon.tsx";
import { Sentence, TestsBadge } from "../parts/labels.tsx";
import type { Who } from "../state/api.ts";
import { linkTo } from "../state/place.ts";

const MAX_LISTED = 12;

/** What the hooks saw of a turn, whatever its answer says. */
export function Evidence({ who, view }: { who: Who; view: TurnView }): VNode {
  const { tests, testsNote, runs, changed, undone, commits, stops, sentBack, findings, problems } = view;
  const sentences = (some: TurnView["findings"]): VNode[] =>
    [...new Set(some.map((one) => describeFinding(one) ?? faultOf(one.rule)))].map((
      text,
    ) => <Sentence key={text} text={text} />);
  return (
    <div class="evidence">
      <div class="line">
        <h3 class="grow">Evidence</h3>
        <TestsBadge tests={tests} />
      </div>
      {(testsNote || tests === "not-needed") && (
        <p class="muted">
          <Sentence text={testsNote ?? "No test run was needed."} />
        </p>
      )}
      <List
        title="Test runs"
        items={runs.map((run, at) => <Run key={at} run={run} isLast={at === runs.length - 1} />).reverse()}
      />
      <List title="Sent back for" items={sentences(sentBack.flat())} />
      <List
        title="Findings"
        items={sentences(findings.filter(({ rule }) => !problems.some((one) => one.rule === rule)))}
      />
      <List
        title="Guard"
        items={stops.map(({ part, loss }) => (
          <span key={part}>
            <code>{part}</code> would cost {loss}.
          </span>
        ))}
      />
      <List
        title="Commits"
        items={commits.map(({ id, subject }) => (
          <span key={id}>
            <code>{id.slice(0, 7)}</code> {subject}
          </span>
        ))}
      />
      <List
        title="Changed"
        items={changed.map((path) => (
          <a key={path} class="path" href={linkTo("review", who, view.turn)}>
            {path}
            {undone.includes(path) && " (undone)"}
          </a>
        ))}
      />
      <List
        title="Changed by someone or something else"
        items={view.unclear.map((path) => <span key={path} class="path">{path}</span>)}
      />
    </div>
  );
}

/** For a finding that has only its message to the agent. */
function faultOf(rule: string): string {
  const faults: Record<string, string> = {
    claim: "A false claim",
    tests: "The state of its tests",
    lock: "A locked file",
  };
  return faults[rule.split(".")[0]!] ?? `The form of its answer (\`${rule}\`)`;
}

function List({ title, items }: { title: string; items: ComponentChildren[] }): VNode | null {
  return items.length === 0 ? null : (
    <div>
      <h4>{title}</h4>
      <ul>
        {items.slice(0, MAX_LISTED).map((item, at) => <li key={at}>{item}</li>)}
        {items.length > MAX_LISTED && <li class="muted">and {items.length - MAX_LISTED} more</li>}
      </ul>
    </div>
  );
}

function Run({ run, isLast }: { run: TurnView["runs"][number]; isLast: boolean }): VNode {
  const { command, outcome, counts, partial, failing = [], lastLines = [] } = run;
  const [tone, icon] = outcome === "passed"
    ? ["green", "check"] as const
    : outcome === "failed"
    ? ["red", "cross"] as const
    : ["amber", "alert"] as const;
  const result = [
    outcome !== "passed" && outcome !== "failed" ? "gave no result" : !counts?.[outcome] && outcome,
    ...(["failed", "passed", "skipped"] as const).map((kind) => counts?.[kind] && `${counts[kind]} ${kind}`),
    partial && "only some of the tests",
  ];
  const why = failing.length > 0 ? failing.map((name) => `✗ ${name}`) : isLast && outcome !== "passed" ? lastLines : [];
  return (
    <div class={`run ${tone}`}>
      <span class="emblem">
        <Icon name={icon} />
      </span>
      <div class="grow">
        <span class="path">{command}</span>
        <small>{result.filter(Boolean).join(", ")}</small>
        {why.length > 0 && <pre>{why.join("\n")}</pre>}
      </div>
    </div>
  );
}
