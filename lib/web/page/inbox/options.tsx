// The ways to pick an answer.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { BoardRow } from "../../../app/board.ts";
import { Sentence } from "../parts/labels.tsx";
import type { Press } from "../state/use_press.ts";
import type { Item } from "./request.tsx";

export const OPTION_LINE = /^\s{0,3}\d+[.)] +(.+)/gm;

export function Options({ item, press, pick }: { item: Item; press: Press; pick(text: string): unknown }): VNode {
  const lines = Array.from(item.detail.matchAll(OPTION_LINE), ([, text]) => text!);
  return (
    <div class="options">
      {item.options.map((option, at) => {
        // A picker's option is only a label, and its line has the description.
        const text = lines[at]?.startsWith(option) ? lines[at] : option;
        const [, label = "", about] = /^(.*?)(?:: (.*))?$/.exec(text) ?? [];
        const plain = label.replace(/\s*\(recommended\)/i, "");
        return (
          <button type="button" class="option" key={at} data-key={at + 1} {...press(() => pick(String(at + 1)))}>
            <span class="number">{at + 1}</span>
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
          </button>
        );
      })}
    </div>
  );
}

/** For a card with several questions, or several answers to one. */
export function Questions(
  { questions, press, pick }: {
    questions: NonNullable<BoardRow["cards"]>[string];
    press: Press;
    pick(text: string): unknown;
  },
): VNode {
  const [picks, setPicks] = useState(questions.map((): number[] => []));
  function toggle(at: number, number: number): void {
    const others = questions[at]!.multiSelect ? picks[at]!.filter((one) => one !== number) : [];
    setPicks(picks.with(at, picks[at]!.includes(number) ? others : [...others, number].sort()));
  }
  return (
    <>
      {questions.map(({ options }, at) => (
        <div class="line wrap" role="group" aria-label={`Question ${at + 1}`} key={at}>
          {options.map((option, index) => (
            <button
              type="button"
              key={index}
              aria-pressed={picks[at]!.includes(index + 1)}
              onClick={() => toggle(at, index + 1)}
            >
              {option}
            </button>
          ))}
        </div>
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
