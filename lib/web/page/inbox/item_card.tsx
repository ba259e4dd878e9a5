import type { VNode } from "preact";
import type { BoardRow } from "../../../app/board.ts";
import { Composer } from "../parts/composer.tsx";
import { Icon } from "../parts/icon.tsx";
import { Age, Avatar, Problems, Sentence, TestsBadge, type Tone, Whereabouts } from "../parts/labels.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { call, exact, type Input, keyOf } from "../state/api.ts";
import { attempt, deliver } from "../state/notices.ts";
import { linkTo } from "../state/place.ts";
import { useAction } from "../state/use_load.ts";
import type { Press } from "../state/use_press.ts";
import { OPTION_LINE, Options, Questions } from "./options.tsx";
import { type Item, Request } from "./request.tsx";

const KINDS: Record<Item["kind"], [label: string, tone: Tone]> = {
  permission: ["Permission", "amber"],
  decision: ["Decision", "violet"],
  pending: ["For you to do", "blue"],
  broken: ["Problem", "red"],
};

interface Props {
  row: BoardRow;
  item: Item;
  press: Press;
  /** An alert has led here. */
  linked: boolean;
  /** The screen says whose it is already. */
  bare?: boolean;
}

export function ItemCard({ row, item, press, linked, bare }: Props): VNode {
  const { machine, project } = row;
  const [[label, tone], which] = [KINDS[item.kind], { ...exact(row), item: item.id }];
  const [busy, run] = useAction();
  const answer = (verb: "approve" | "deny" | "reply", more: Partial<Input<"reply">> = {}) =>
    run(() => deliver(project, call(machine, verb, { ...which, queue: verb === "reply", ...more })));
  const reply = (text: string) => answer("reply", { text });
  const dismiss = () =>
    attempt("Not dismissed", async () => {
      await call(machine, "dismiss", which);
      const restore = () =>
        attempt("Not brought back", () =>
          call(machine, "restore", which).then(() => ({ tone: "green", title: "It is back" })));
      return { tone: "green", title: "Dismissed", action: { label: "Bring back", run: restore } };
    });
  const [isRequest, questions] = [item.kind === "permission", row.cards?.[item.id]];
  const detail = (item.options.length > 0 ? item.detail.replace(OPTION_LINE, "") : item.detail).trim();

  return (
    <article
      class={`card item ${linked ? "linked" : ""}`}
      data-stop
      tabIndex={-1}
      aria-busy={busy}
      aria-label={`${label}: ${project}`}
    >
      <header class="line">
        {!bare && <Avatar name={project} />}
        {!bare && (
          <a class="who grow" href={linkTo("agent", row)} data-key="o">
            <span>
              <strong>{project}</strong> <Whereabouts {...row} />
            </span>
            <small>{row.task}</small>
          </a>
        )}
        <span class={`badge ${tone}`}>{label}</span>
      </header>
      {isRequest ? <Request item={item} /> : !questions && (
        <>
          <h2>
            <Sentence text={item.title} />
          </h2>
          {detail &&
            (item.kind === "broken" && item.reason ? <pre class="code">{detail}</pre> : <Markdown text={detail} />)}
        </>
      )}
      {!bare && item === row.items[0] && item.kind !== "broken" && (
        <Problems
          problems={row.problems.filter(({ message }) => !row.items.some(({ title }) => message.includes(title)))}
        />
      )}
      {questions
        ? <Questions item={item} questions={questions} press={press} pick={reply} />
        : item.options.length > 0 && <Options item={item} press={press} pick={reply} />}
      <div class="answer">
        {isRequest && (
          <div class="actions">
            <button
              type="button"
              class={item.reason === "guard" ? "danger" : "primary"}
              data-key="a"
              {...press(() => answer("approve"))}
            >
              <Icon name="check" />Approve
            </button>
            <button type="button" data-key="d" {...press(() => answer("deny"))}>
              <Icon name="cross" />Deny
            </button>
          </div>
        )}
        {item.sendBack && (
          <div class="actions">
            <button
              type="button"
              class="primary"
              title={item.sendBack}
              {...press(() => answer("reply", { sendBack: true }))}
            >
              <Icon name="undo" />Send it back
            </button>
          </div>
        )}
        <Composer
          draft={keyOf(row) + item.id}
          label={isRequest ? "Deny, and say why" : item.options.length > 0 ? "Or answer in your own words" : "Reply"}
          send={(text) => answer(isRequest ? "deny" : "reply", { text })}
        />
      </div>
      <footer class="line">
        {!bare && <TestsBadge tests={row.tests} />}
        <span class="grow muted">
          {busy ? "Sending…" : (
            <>
              <Age of={row.since} /> ago
            </>
          )}
        </span>
        {!bare && <a class="button quiet" href={linkTo("review", row)} data-key="v">Review</a>}
        {row.need !== "input" && <button type="button" class="quiet" data-key="x" {...press(dismiss)}>Dismiss</button>}
      </footer>
    </article>
  );
}
