import type { Place } from "./attention.ts";
import type { CheckPlan, Signs } from "./check.ts";
import type { Event, Relay } from "./event.ts";
import type { Making } from "./guard.ts";
import type { RunPlan } from "./run.ts";
import type { Footprint } from "./workspace.ts";

/** An event with all that is needed to record it, now or later. The journal holds these. */
export interface Occurrence<E extends Event = Event> {
  event: E;
  /** When the host started the hook. */
  at: number;
  /** How long the hook had run when it wrote this down. */
  delay: number;
  /** That moment by the clock that dates files, where it is known. */
  fileTime?: number;
  footprint?: Footprint;
  run?: RunPlan;
  /** A command in a few words that hold no secret, and whether it is a job that ends by itself. */
  job?: { label?: string; ends?: boolean };
  checks?: CheckPlan[];
  /** Stands in for the output of a call with checks, which the journal does not hold. */
  signs?: Signs;
  /** The marks of the files whose content the call shows to the agent. */
  reads?: string[];
  making?: Making;
  relay?: Pick<Relay, "to"> & { mark: string };
  place?: Place;
  /** The call was denied, so it will report no end. */
  denied?: boolean;
  /** The command that waits for permission, as the user is to see it. */
  shown?: string;
  /** The names of the secrets that have reached the model. */
  leaked?: string[];
  /** The guard had the host ask the user about the call. */
  asked?: boolean;
  /** The store was unusable, so nothing was scanned or judged. */
  deferred?: boolean;
}

/** An occurrence as it takes its place among a session's events. */
export interface Step extends Occurrence {
  /** Counts the events of all sessions, in the order in which they were recorded. */
  sequence: number;
  /** `late`: a hook that started later got there first. `clock-stepped`: no delay explains how old it is. */
  timing: "in-order" | "late" | "clock-stepped";
}
