import assert from "node:assert/strict";
import * as fc from "fast-check";
import { type Call, LIMITS, type Script, shown, type Word } from "../../lib/shell/model.ts";

/** A call on one line. A glob is in «», and what `find` supplies is in <>. */
function written({ program, args, redirects, stdin }: Call): string {
  const word = ({ text, glob, from }: Word) =>
    from?.program === "find" ? `<${written(from)}>` : glob ? `«${shown(text)}»` : shown(text);
  const outputs = redirects.map(({ target, append }) => (append ? ">>" : ">") + word(target));
  return [program, ...args.map(word), ...outputs, program === "sql" ? stdin?.text : ""].filter(Boolean).join(" ");
}

/** The calls that change something, between semicolons. */
export function changes({ calls, problem }: Script): string {
  const acting = calls.filter(({ program, redirects, wraps }) =>
    redirects.length > 0 ||
    (!wraps && /^(?:rm|mv|cp|truncate|unzip|rsync|git|sql|show|prisma|alembic|format|format-volume)$/.test(program))
  );
  return acting.map(written).join("; ") + (problem ? ` (${problem})` : "");
}

/** Feeds `parse` noise, and `samples` with pieces cut and spliced in. It must end, and by no exception of its own. */
export async function assertSurvives(samples: string[], parse: (text: string) => Script): Promise<void> {
  const marks = fc.constantFrom(..."\"'`$@(){}[]|&;,.<>#=%\\/\n -:*");
  const noise = fc.oneof(fc.string({ unit: marks }), fc.string({ unit: "binary" }), fc.constantFrom(...samples));
  const mutated = fc.tuple(fc.constantFrom(...samples), fc.nat(90), fc.nat(6), noise)
    .map(([text, at, cut, more]) => text.slice(0, at) + more + text.slice(at + cut));
  await fc.assert(
    fc.property(fc.oneof(noise, mutated, mutated), (text) => {
      const { calls, problem } = parse(text);
      assert.ok(calls.length <= LIMITS.calls);
      // This is how parseCommand reports an exception, and these texts are too short to deserve it.
      assert.notEqual(problem, "it nests too deeply");
    }),
    { seed: 4, numRuns: 3000 },
  );
}
