// One turn: what the agent said, beside what the record shows.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { HistoryRow } from "../../../app/history.ts";
import { count } from "../../../base/wording.ts";
import { Problems, Running } from "../parts/labels.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { Await } from "../parts/states.tsx";
import { call, exact, type Who } from "../state/api.ts";
import { rowOf } from "../state/live.ts";
import { useLoad } from "../state/use_load.ts";
import { Evidence } from "./evidence.tsx";

const FIRST_CHARACTERS = 20_000;

export function Turn({ who, summary, isLatest }: { who: Who; summary: HistoryRow; isLatest: boolean }): VNode {
  const [limit, setLimit] = useState(FIRST_CHARACTERS);
  const loaded = useLoad(() => call(who.machine, "show", { ...exact(who), turn: summary.turn }, limit), [
    summary,
    limit,
    isLatest && rowOf(who),
  ]);
  return (
    <Await loaded={loaded}>
      {(view) => (
        <div class="beside">
          <div class="stack">
            {[view.prompt, ...view.laterPrompts].filter(Boolean).map((prompt, at) => (
              <p class="prompt" key={at}>{prompt}</p>
            ))}
            <Problems problems={view.problems} />
            {view.answers.length > 1 && (
              <details class="earlier">
                <summary>{count(view.answers.length - 1, "earlier answer")}</summary>
                {view.answers.slice(0, -1).map((answer, at) => <Markdown key={at} text={answer} />)}
              </details>
            )}
            {view.answers.length > 0
              ? <Markdown text={view.answers.at(-1)!} />
              : !view.running && <p class="muted">It has not answered yet.</p>}
            {view.more && <button type="button" onClick={() => setLimit(limit * 4)}>Show more of the answer</button>}
            <Running running={view.running} />
          </div>
          <Evidence who={who} view={view} />
        </div>
      )}
    </Await>
  );
}
