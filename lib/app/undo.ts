import * as v from "valibot";
import { displayPath } from "../base/within.ts";
import { lastUndo } from "../store/undos.ts";
import type { Restore } from "../workspace/undo/plan.ts";
import type { Context } from "./app.ts";
import { latestHere, sessionFor } from "./find_session.ts";
import { WHICH_TURN } from "./find_turn.ts";
import { operation } from "./operation.ts";
import { carryOutProposal, type Proposal, proposeRedo, proposeUndo, refuseWhileWorking, resultOf } from "./proposal.ts";
import { SessionName, Switch, Text, Texts } from "./schemas.ts";
import { narrowed, selectSinceLastPass, selectTurn, withLatestChanges } from "./selection.ts";
import { Preview, Undone } from "./undo_schemas.ts";

const Target = v.object({ session: v.optional(SessionName), ...WHICH_TURN, toGreen: Switch, paths: v.optional(Texts) });
export type Target = v.InferOutput<typeof Target>;

/** A preview that the user is to agree to is refused while the agent works, as applying it would be. */
const PREVIEW = { onlyLooking: Switch };
/** The digest in the preview that the user agreed to. With another plan, nothing is changed. */
const APPLY = { plan: v.optional(Text) };

export const previewUndo = operation({
  name: "previewUndo",
  input: v.object({ ...Target.entries, ...PREVIEW }),
  output: Preview,
  caller: "anyone",
  run: async (context, input) => previewOf(await undoProposal(context, input, input.onlyLooking)),
});

export const undo = operation({
  name: "undo",
  input: v.object({ ...Target.entries, ...APPLY }),
  output: Undone,
  caller: "user",
  run: async (context, input) => apply(context, await undoProposal(context, input), input.plan),
});

export const previewRedo = operation({
  name: "previewRedo",
  input: v.object({ session: Target.entries.session, ...PREVIEW }),
  output: Preview,
  caller: "anyone",
  run: async (context, input) => previewOf(await redoProposal(context, input, input.onlyLooking)),
});

export const redo = operation({
  name: "redo",
  input: v.object({ session: Target.entries.session, ...APPLY }),
  output: Undone,
  caller: "user",
  run: async (context, input) => apply(context, await redoProposal(context, input), input.plan),
});

async function undoProposal(context: Context, target: Target, onlyLooking = false): Promise<Proposal> {
  const { store, caller } = context;
  const found = sessionFor(context, target.session);
  if (!onlyLooking) await refuseWhileWorking(context, found);
  const session = await withLatestChanges(context, found);
  const selection = target.toGreen
    ? selectSinceLastPass(store, session)
    : selectTurn(store, session, target.turn, target.nearest);
  return proposeUndo(context, session, narrowed(selection, target.paths ?? [], session, caller.cwd));
}

async function redoProposal(context: Context, { session: name }: Target, onlyLooking = false): Promise<Proposal> {
  const last = name === undefined
    ? latestHere(context, ({ key }) => lastUndo(context.store, key)?.key ?? 0)
    : undefined;
  const session = last ?? sessionFor(context, name);
  if (!onlyLooking) await refuseWhileWorking(context, session);
  return proposeRedo(context, session);
}

async function apply(context: Context, proposal: Proposal, plan: string | undefined): Promise<Undone> {
  return { preview: previewOf(proposal), result: await carryOutProposal(context, proposal, plan) };
}

function previewOf(proposal: Proposal): Preview {
  const { session: { host, id, root }, what, turn, restores, redoes, earlier } = proposal;
  const isRedo = redoes !== undefined;
  const files = restores.toSorted((a, b) => a.path < b.path ? -1 : 1).map((restore) => ({
    path: displayPath(restore.path, root),
    action: actionOf(restore, isRedo),
    inferred: restore.inferred === true,
    lacksMode: restore.present.kind !== "file" && restore.target.kind === "file" && restore.target.mode === undefined,
  }));
  return { session: { host, id }, cwd: root, what, turn, isRedo, files, earlier, expected: resultOf(proposal) };
}

function actionOf({ present, target }: Restore, isRedo: boolean): Preview["files"][number]["action"] {
  if (target.kind === "absent") return "delete";
  if (present.kind === "absent") return "bring back";
  if (target.bytes.length === 0 && present.bytes.length > 0) return "empty";
  return isRedo ? "write over" : "restore";
}
