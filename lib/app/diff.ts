import * as v from "valibot";
import type { Change } from "../model/workspace.ts";
import { groundOf } from "../workspace/changes.ts";
import { type FilePatch, patchOf } from "../workspace/patch.ts";
import { ownStretches } from "../workspace/undo/revert.ts";
import { sessionFor } from "./find_session.ts";
import { WHICH_TURN } from "./find_turn.ts";
import { operation } from "./operation.ts";
import { SessionName, Switch, Text, Texts, TurnNumber } from "./schemas.ts";
import { narrowed, selectAll, selectTurn, withLatestChanges } from "./selection.ts";

const Index = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const diff = operation({
  name: "diff",
  input: v.object({
    session: v.optional(SessionName),
    ...WHICH_TURN,
    all: Switch,
    paths: v.optional(Texts, []),
    /** Only the files in this range, in the order of their paths. */
    part: v.optional(v.object({ from: Index, to: Index })),
  }),
  output: v.object({
    what: Text,
    turn: TurnNumber,
    /** With `part`: how many files all parts have. */
    total: v.optional(v.number()),
    files: v.array(
      v.object({ name: Text, lines: Texts, note: v.optional(Text), added: v.number(), removed: v.number() }),
    ),
  }),
  caller: "anyone",
  async run(context, input) {
    const { store, env, caller } = context;
    const session = await withLatestChanges(context, sessionFor(context, input.session));
    const selection = input.all ? selectAll(store, session) : selectTurn(store, session, input.turn, input.nearest);
    const { what, turn, changes, chosen } = narrowed(selection, input.paths, session, caller.cwd);
    const shown = changes.filter(({ path }) => chosen?.has(path) ?? true);
    const patch = (some: Change[]): FilePatch[] => patchOf(some, session.root, store.dir, env);
    if (!input.part) return { what, turn, files: patch(shown) };
    const paths = [
      ...new Set([
        ...ownStretches(shown).keys(),
        ...shown.filter((one) => groundOf(one) === "unclear").map(({ path }) => path),
      ]),
    ].sort();
    const inPart = new Set(paths.slice(input.part.from, input.part.to));
    return { what, turn, total: paths.length, files: patch(shown.filter(({ path }) => inPart.has(path))) };
  },
});
