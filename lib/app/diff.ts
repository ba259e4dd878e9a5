import * as v from "valibot";
import { patchOf } from "../workspace/patch.ts";
import { sessionFor } from "./find_session.ts";
import { WHICH_TURN } from "./find_turn.ts";
import { operation } from "./operation.ts";
import { SessionName, Switch, Text, Texts, TurnNumber } from "./schemas.ts";
import { narrowed, selectAll, selectTurn, withLatestChanges } from "./selection.ts";

export const diff = operation({
  name: "diff",
  input: v.object({ session: v.optional(SessionName), ...WHICH_TURN, all: Switch, paths: v.optional(Texts, []) }),
  output: v.object({
    what: Text,
    turn: TurnNumber,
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
    return { what, turn, files: patchOf(shown, session.root, store.dir, env) };
  },
});
