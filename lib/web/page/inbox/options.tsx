// The ways to pick an answer.
import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import type { BoardRow } from "../../../app/board.ts";
import { Icon } from "../parts/icon.tsx";
import { Sentence } from "../parts/labels.tsx";
import type { Press } from "../state/use_press.ts";
import type { Item } from "./request.tsx";

export const OPTION_LINE = /^\s{0,3}\d+[.)] +(.+)/gm;

interface Props {
  item: Item;
  press: Press;
  pick(text: string): unknown;
}

export function Options({ item, press, pick }: Props): VNode {
  const lines = Array.from(item.detail.matchAll(OPTION_LINE), ([, text]) => text!);
  return (
    <div class="options">
      {item.options.map((option, at) => (
        <button
          type="button"
          class="option"
          key={at}
          data-key={at + 1}
          {...press(() => pick(String(at + 1)))}
        >
          <span class="number">{at + 1}</span>
          <Words option={option} line={lines[at]} />
        </button>
      ))}
    </div>
  );
}

/** A picker's option is only a label, and its line in the item's detail has the description. */
function Words({ option, line }: { option: string; line?: string }): VNode {
  const [, label = "", about] = /^(.*?)(?:: (.*))?$/s.exec(line?.startsWith(option) ? line : option) ?? [];
  const plain = label.replace(/\s*\(recommended\)/i, "");
  return (
    <span class="grow">
      <strong>
        <Sentence text={plain} />
      </strong>
      {plain !== label && <span class="badge violet">Recommended</span>}
      {about && (
        <small>
          <Sentence text={about} />
        </small>
      )}
    </span>
  );
}

/** For a card with several questions, or several answers to one. */
export function Questions(
  { item, questions, press, pick }: Props & { questions: NonNullable<BoardRow["cards"]>[string] },
): VNode {
  const [picks, setPicks] = useState(questions.map((): number[] => []));
  function toggle(at: number, number: number): void {
    const others = questions[at]!.multiSelect ? picks[at]!.filter((one) => one !== number) : [];
    setPicks(picks.with(at, picks[at]!.includes(number) ? others : [...others, number].sort()));
  }
  const parts = partsOf(item.detail, questions.map(({ options }) => options.length));
  return (
    <>
      {(!parts || questions.length === 1) && (
        <h2>
          <Sentence text={parts?.[0]?.asked || item.title} />
        </h2>
      )}
      {!parts && <pre class="code">{item.detail}</pre>}
      {questions.map(({ options, multiSelect }, at) => (
        <Fragment key={at}>
          {questions.length > 1 && (
            <h2>
              <Sentence text={parts?.[at]?.asked || `Question ${at + 1}`} />
            </h2>
          )}
          <div class="options" role="group" aria-label={`Question ${at + 1}`}>
            {options.map((option, index) => (
              <button
                type="button"
                class="option"
                key={index}
                aria-pressed={picks[at]!.includes(index + 1)}
                onClick={() => toggle(at, index + 1)}
              >
                <span class={`tick ${multiSelect ? "" : "single"}`}>
                  <Icon name="check" />
                </span>
                <Words option={option} line={parts?.[at]?.lines[index]} />
              </button>
            ))}
          </div>
        </Fragment>
      ))}
      <div class="actions">
        <button
          type="button"
          class="primary"
          disabled={picks.some(({ length }) => length === 0)}
          {...press(() => pick(picks.join(";")))}
        >
          Send these answers
        </button>
      </div>
    </>
  );
}

/** Each question's words and its options' lines. Undefined unless that is all of the detail, one line to each. */
function partsOf(detail: string, counts: number[]): { asked: string; lines: string[] }[] | undefined {
  const shape = counts.map((count) =>
    `(?:(.*)\\n)${counts.length === 1 ? "??" : ""}((?:\\d+\\. .*(?:\\n|$)){${count}})`
  );
  const found = new RegExp(`^${shape.join("")}$`).exec(detail);
  return found?.slice(1, 1 + counts.length).map((_, at) => ({
    asked: found[1 + 2 * at] ?? "",
    lines: Array.from(found[2 + 2 * at]!.matchAll(OPTION_LINE), ([, text]) => text!),
  }));
}
