// What happened while the user was away.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AgentDigest } from "../../app/digest.ts";
import { age, count } from "../../base/wording.ts";
import { Icon } from "./parts/icon.tsx";
import { Avatar, Problems, Sentence, TestsBadge, Whereabouts } from "./parts/labels.tsx";
import { Await, Empty } from "./parts/states.tsx";
import { absence } from "./state/absence.ts";
import { call, keyOf } from "./state/api.ts";
import { board, now } from "./state/live.ts";
import { linkTo } from "./state/place.ts";
import { useLoad } from "./state/use_load.ts";

const HOUR = 3_600_000;
const PERIODS: [label: string, ms: number][] = [["2 hours", 2 * HOUR], ["24 hours", 24 * HOUR], ["7 days", 168 * HOUR]];
const TICKS = [0, 0.25, 0.5, 0.75, 1];

export function Digest(): VNode {
  const { leftAt } = absence.value;
  const [period, setPeriod] = useState(leftAt ? undefined : 24 * HOUR);
  const { machines } = board.value!;
  return (
    <div class="screen">
      <header class="heading">
        <h1>Since you left</h1>
        <p>Who worked, who waited, and what went wrong</p>
      </header>
      <div class="chips" role="group" aria-label="Period">
        {[...leftAt ? [[`Since ${clockOf(leftAt)}`, undefined] as const] : [], ...PERIODS].map(([label, ms]) => (
          <button
            type="button"
            key={label}
            aria-pressed={ms === period}
            onClick={() => setPeriod(ms)}
          >
            {label}
          </button>
        ))}
      </div>
      {machines.map((machine) => (
        <MachineDigest
          key={`${machine} ${period}`}
          machine={machine}
          title={machines.length > 1 && (machine ?? "This machine")}
          within={() => period ?? Date.now() - leftAt!}
        />
      ))}
    </div>
  );
}

/** Each machine loads by itself, so a slow one holds up no other. */
function MachineDigest(
  { machine, title, within }: { machine: string | null; title: string | false; within(): number },
): VNode {
  const version = board.value!.rows.filter((row) => row.machine === machine).map((
    { state, turn, owed },
  ) => [state, turn, owed]);
  const loaded = useLoad(
    async () =>
      (await call(machine, "digest", { withinMs: within() })).map((agent) => ({
        ...agent,
        machine,
        problems: distinct(agent.problems),
      })),
    version,
  );
  return (
    <>
      {title && <h2>{title}</h2>}
      <Await loaded={loaded}>
        {(agents) =>
          agents.length === 0 ? <Empty icon="clock" title="All quiet">No agent worked in that time.</Empty> : (
            <>
              <Totals agents={agents} />
              <Timeline agents={agents} />
              <div class="pairs">{agents.map((agent) => <Summary key={keyOf(agent)} agent={agent} />)}</div>
            </>
          )}
      </Await>
    </>
  );
}

/** A false claim about the tests says their state too. */
function distinct(problems: AgentDigest["problems"]): AgentDigest["problems"] {
  return problems.filter(({ turn, message }, at) =>
    !problems.slice(0, at).some((one) => one.turn === turn && one.message.includes(message))
  );
}

function Totals({ agents }: { agents: AgentDigest[] }): VNode {
  const sum = (of: (agent: AgentDigest) => number): number => agents.reduce((total, agent) => total + of(agent), 0);
  const problems = sum(({ problems }) => problems.length);
  const totals = [
    ["Worked", lengthOf(sum(({ workedMs }) => workedMs)), "blue"],
    ["Waited for you", lengthOf(sum(({ waitedMs }) => waitedMs)), "amber"],
    ["Files changed", sum(({ changed }) => changed.length), ""],
    ["Problems", problems, problems > 0 ? "red" : "green"],
  ];
  return (
    <dl class="totals">
      {totals.map(([label, value, tone]) => (
        <div class={`card ${tone}`} key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Timeline({ agents }: { agents: AgentDigest[] }): VNode {
  const times = agents.flatMap(({ timeline }) =>
    timeline.flatMap(({ from, to }) => [Date.parse(from), Date.parse(to)])
  );
  const end = times.reduce((a, b) => Math.max(a, b), now.peek());
  const length = end - times.reduce((a, b) => Math.min(a, b), end - 4 * 60_000);
  const share = (ms: number): string => `${100 * ms / length}%`;
  return (
    <section class="card timeline">
      <div class="line">
        <h2 class="grow">Timeline</h2>
        <small class="line">
          <span class="dot blue" />Working
        </small>
        <small class="line">
          <span class="dot amber" />Waiting for you
        </small>
      </div>
      {agents.map((agent) => (
        <a class="lane" key={keyOf(agent)} href={linkTo("agent", agent)}>
          <span>
            <strong>{agent.project}</strong> <span class="muted">{agent.task}</span>
          </span>
          <span
            class="track"
            role="img"
            aria-label={`worked ${lengthOf(agent.workedMs)}, waited ${lengthOf(agent.waitedMs)}`}
          >
            {agent.timeline.map(({ kind, turn, from, to }) => (
              <i
                key={from}
                class={kind === "working" ? "blue" : "amber"}
                title={`Turn ${turn}: ${kind} from ${clockOf(from)} to ${clockOf(to)}`}
                style={{ right: share(end - Date.parse(to)), width: share(Date.parse(to) - Date.parse(from)) }}
              />
            ))}
          </span>
        </a>
      ))}
      <div class="lane" aria-hidden="true">
        <span />
        <span class="ticks">
          {TICKS.map((tick) => <small key={tick}>{tick === 1 ? "now" : clockOf(end - length * (1 - tick))}</small>)}
        </span>
      </div>
    </section>
  );
}

function Summary({ agent }: { agent: AgentDigest }): VNode {
  const { project, task, headline, tests, turns, changed, commits, problems, owed } = agent;
  const facts = [
    count(turns, "turn"),
    changed.length > 0 && count(changed.length, "file"),
    commits.length > 0 && count(commits.length, "commit"),
  ];
  return (
    <article class="card item" data-stop tabIndex={-1}>
      <header class="line">
        <Avatar name={project} />
        <a class="who grow" href={linkTo("agent", agent)} data-key="o">
          <span>
            <strong>{project}</strong> <Whereabouts {...agent} />
          </span>
          <small>{task}</small>
        </a>
      </header>
      <Problems problems={problems.slice(-3)} />
      {problems.length > 3 && <p class="muted">And {count(problems.length - 3, "earlier problem")}.</p>}
      {owed.map((title, at) => (
        <a class="callout violet" key={at} href={linkTo("agent", agent)}>
          <Icon name="inbox" />
          <span>
            <Sentence text={title} />
          </span>
        </a>
      ))}
      {problems.length + owed.length === 0 && (
        <p>
          <Sentence text={agent.state === "working" ? "It is still working." : headline} />
        </p>
      )}
      <footer class="line">
        <span class="grow muted">{facts.filter(Boolean).join(" · ")}</span>
        <TestsBadge tests={tests} />
      </footer>
    </article>
  );
}

function lengthOf(ms: number): string {
  return ms < HOUR ? age(ms) : `${Math.floor(ms / HOUR)}h ${Math.floor(ms % HOUR / 60_000)}m`;
}

function clockOf(time: number | string): string {
  const isOld = Date.now() - new Date(time).getTime() > 24 * HOUR;
  return new Date(time).toLocaleString([], isOld ? { month: "short", day: "numeric" } : { timeStyle: "short" });
}
