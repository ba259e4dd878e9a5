import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { BoardRow } from "../../../app/board.ts";
import { count } from "../../../base/wording.ts";
import { Icon } from "../parts/icon.tsx";
import {
  Age,
  Avatar,
  Dot,
  Need,
  NEEDS,
  Problems,
  Running,
  Sentence,
  TestsBadge,
  Whereabouts,
} from "../parts/labels.tsx";
import { Empty, MissingMachines } from "../parts/states.tsx";
import { keyOf } from "../state/api.ts";
import { board } from "../state/live.ts";
import { linkTo } from "../state/place.ts";
import { type Press, usePress } from "../state/use_press.ts";
import { NoteField, Queued, StopButton } from "./steering.tsx";

export function Agents(): VNode {
  const { rows } = board.value!;
  const [only, setOnly] = useState<BoardRow["need"]>();
  const needs = Map.groupBy(rows, ({ need }) => need);
  const shown = (only && needs.get(only)) ?? rows;
  const projects = new Set(rows.map(({ project }) => project)).size;
  const press = usePress(shown.map((row) => [keyOf(row), row.queued, row.problems]));
  return (
    <div class="screen">
      <header class="heading">
        <h1>Agents</h1>
        <p>
          {rows.length > 0 && `${count(rows.length, "agent")} in ${count(projects, "project")}, the neediest first`}
        </p>
      </header>
      <div class="chips" role="group" aria-label="Show only">
        {[...needs].map(([need, { length }]) => (
          <button
            type="button"
            key={need}
            aria-pressed={need === only}
            onClick={() => setOnly(need === only ? undefined : need)}
          >
            <Dot need={need} />
            {NEEDS[need][0]} <strong>{length}</strong>
          </button>
        ))}
      </div>
      {[...Map.groupBy(shown, ({ project }) => project)].map(([project, agents]) => (
        <section class="card project" key={project}>
          <h2 class="line">
            <Avatar name={project} />
            <span>{project}</span>
          </h2>
          <div>{agents.map((row) => <AgentRow key={keyOf(row)} row={row} press={press} />)}</div>
        </section>
      ))}
      <MissingMachines />
      {rows.length === 0 && (
        <Empty icon="agents" title="No agents yet">
          They show up here as they start. <code>handback install</code> sets up the hooks.
        </Empty>
      )}
    </div>
  );
}

function AgentRow({ row, press }: { row: BoardRow; press: Press }): VNode {
  const [isWriting, setWriting] = useState(false);
  return (
    <article class="agent" data-stop tabIndex={-1}>
      <div class="line top">
        <a class="grow" href={linkTo("agent", row)} data-key="o">
          <h3>{row.task || "No prompt yet"}</h3>
          {row.running ? <Running running={row.running} /> : (
            <p class="headline">
              <Sentence text={row.state === "working" && row.owed === 0 ? "Thinking" : row.headline} />
            </p>
          )}
        </a>
        <span class="standing">
          <Need need={row.need} />
          <Age of={row.since} />
        </span>
      </div>
      <Problems problems={row.problems.filter(({ message }) => !message.includes(row.headline))} />
      <Queued notes={row.queued} />
      <div class="line wrap">
        <Whereabouts {...row} />
        <TestsBadge tests={row.tests} />
        <span class="tools">
          {!row.isOver && (
            <button
              type="button"
              class="quiet"
              data-key="r"
              aria-expanded={isWriting}
              onClick={() => setWriting(!isWriting)}
            >
              <Icon name="note" />Note
            </button>
          )}
          <StopButton row={row} press={press} />
        </span>
      </div>
      {isWriting && <NoteField row={row} onSent={() => setWriting(false)} />}
    </article>
  );
}
