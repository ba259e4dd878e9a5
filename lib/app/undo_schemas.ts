import * as v from "valibot";
import { Commits, ExactSession, Text, Texts, TurnNumber } from "./schemas.ts";

const UndoResult = v.object({
  restored: Texts,
  skipped: v.array(v.object({ path: Text, why: Text })),
  /** Those of the turn. They stay, since HEAD never moves. */
  commits: Commits,
  /** Those of `restored` that a command changed without naming them. */
  inferred: Texts,
  /** The folder that holds what was displaced, if anything had to be kept. */
  kept: v.nullable(Text),
  /** The digest of the plan. */
  plan: Text,
});
export type UndoResult = v.InferOutput<typeof UndoResult>;

export const Preview = v.object({
  session: ExactSession,
  cwd: Text,
  /** Such as "turn 3". */
  what: Text,
  turn: TurnNumber,
  isRedo: v.boolean(),
  files: v.array(v.object({
    path: Text,
    action: v.picklist(["delete", "bring back", "empty", "write over", "restore"]),
    inferred: v.boolean(),
    /** It comes back with the default mode, since its own is not known. */
    lacksMode: v.boolean(),
  })),
  /** When nothing is left to write: an earlier turn that can still be taken back. */
  earlier: TurnNumber,
  /** What carrying it out would give. */
  expected: UndoResult,
});
export type Preview = v.InferOutput<typeof Preview>;

export const Undone = v.object({ preview: Preview, result: UndoResult });
export type Undone = v.InferOutput<typeof Undone>;
