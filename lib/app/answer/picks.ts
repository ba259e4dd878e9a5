// What the text of a reply stands for.
import { count } from "../../base/wording.ts";
import type { InboxItem } from "../../features/attention/inbox_item.ts";
import type { Wait } from "../../model/turn.ts";
import { AppError } from "../errors.ts";

const HOST_COMMAND = /^\s*(?:[!/]|(?:exit|quit|:w?q!?)\s*$)/i;

/** One text for each question of a card. Their answers are parted by `;`, and several numbers by commas. */
export function picksIn(text: string, questions: NonNullable<Wait["questions"]>): string[] {
  const parts = questions.length > 1 ? text.split(";").map((part) => part.trim()) : [text];
  if (parts.length !== questions.length) {
    throw new AppError(
      "invalid",
      `This card has ${count(questions.length, "question")}. Answer each, with ; between them.`,
    );
  }
  return questions.map(({ options, multiSelect }, at) =>
    picked(parts[at]!, options, multiSelect)?.join(", ") ?? parts[at]!
  );
}

/** The prompt that answers `item`, with its title if the agent could take it for another. */
export function promptFor(text: string, item: InboxItem | undefined, withTitle: boolean): string {
  if (HOST_COMMAND.test(text)) {
    throw new AppError(
      "invalid",
      "The host would take this for a command of its own. Start it with a word, or type it there.",
    );
  }
  const [option] = picked(text, item?.options ?? [], false) ?? [];
  const answer = option ? `Option ${text.trim()}: ${option}` : text;
  return item && withTitle ? `On "${item.title}": ${answer}` : answer;
}

function picked(text: string, options: readonly string[], several: boolean): string[] | undefined {
  if (options.length === 0 || !(several ? /^\d+(?:\s*,\s*\d+)*$/ : /^\d+$/).test(text.trim())) return undefined;
  return text.split(",").map((number) => {
    const option = options[Number(number) - 1];
    if (option === undefined) {
      throw new AppError(
        "invalid",
        `There is no option ${number.trim()}. Pick from 1 to ${options.length}, or answer in words.`,
      );
    }
    return option;
  });
}
