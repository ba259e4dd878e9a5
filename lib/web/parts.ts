// Cuts what can be huge down to the part that the page asks for.
import type * as v from "valibot";
import type { diff } from "../app/diff.ts";
import type { TurnView } from "../app/show.ts";

type Diff = v.InferOutput<typeof diff.output>;

/** `more` says that there is text past `limit` characters. */
export function partOfTurn(view: TurnView, limit: number): TurnView & { more: boolean } {
  const answers = view.answers.map((answer) => answer.slice(0, limit));
  return { ...view, answers, more: view.answers.some(({ length }) => length > limit) };
}

/** Each file has its hunks alone, as text, up to `limit` characters. */
export function partOfDiff({ files, ...rest }: Diff, limit: number) {
  return {
    ...rest,
    files: files.map(({ lines, ...file }) => {
      const start = lines.findIndex((line) => line.startsWith("@@"));
      const [head, hunks] = start < 0 ? [lines, []] : [lines.slice(0, start), lines.slice(start)];
      const text = Buffer.from(hunks.join("\n"), "latin1").toString().replace(/\r$/gm, "");
      const modes = head.filter((line) => /^(?:new|old|deleted) /.test(line));
      return { ...file, modes, hunks: text.slice(0, limit), more: text.length > limit };
    }),
  };
}
