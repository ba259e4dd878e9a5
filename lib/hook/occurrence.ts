// What is written down of an event.
import { realPath } from "../base/project_root.ts";
import { tempDirs } from "../base/temp_dirs.ts";
import { paneIn } from "../base/tmux.ts";
import type { Place } from "../model/attention.ts";
import type { Event, Tool } from "../model/event.ts";
import type { Occurrence } from "../model/occurrence.ts";
import type { Footprint } from "../model/workspace.ts";
import { editFootprint, unknownToolFootprint } from "../workspace/footprint.ts";
import { versionsOf } from "../workspace/versions.ts";
import type { HookContext } from "./context.ts";

/** What a handler has worked out about its event. */
export type Details = Partial<Omit<Occurrence, "at" | "delay">>;

/** With `copies`, the files that a call names are copied. */
export function occurrenceOf(context: HookContext, details: Details, copies: boolean | undefined): Occurrence {
  const { event, now, clock, stateDir } = context;
  const { footprint, denied } = details;
  const versions = footprint && footprint.paths.length > 0 && !denied &&
    versionsOf(footprint, copies ? stateDir : undefined);
  return { event, at: now, delay: clock() - now, ...details, ...versions && { footprint: { ...footprint, versions } } };
}

/** An ordinary tool event for the journal: without its command, input and output, any of which may hold a secret. */
export function withoutTexts(occurrence: Occurrence): Occurrence {
  const { event } = occurrence;
  if (event.kind !== "tool-start" && event.kind !== "tool-end") return occurrence;
  const { tool } = event.call;
  const bare: Tool = tool.kind === "shell"
    ? { ...tool, command: "" }
    : tool.kind === "edit"
    ? { kind: "edit", paths: [], input: undefined }
    : tool.kind === "other"
    ? { kind: "other", acts: tool.acts, paths: [] }
    : tool.kind === "inert"
    ? { kind: "inert", acts: tool.acts }
    : tool;
  const result = event.kind === "tool-end" && { result: { ...event.result, output: undefined } };
  return { ...occurrence, event: { ...event, call: { ...event.call, tool: bare }, ...result } as Event };
}

/** For any tool but the shell, whose command must be parsed. */
export function toolFootprint(
  { adapter, env }: Pick<HookContext, "adapter" | "env">,
  tool: Tool,
  root: string,
): Footprint | undefined {
  if (tool.kind === "other" && !tool.endUnseen) return unknownToolFootprint(tool.paths, tool.acts, root);
  if (tool.kind !== "edit") return undefined;
  return editFootprint(tool.paths, root, () => [...tempDirs(env), ...adapter.scratchDirs(env).map(realPath)]);
}

/** `known` is where the session was last seen. */
export function placeOf({ adapter, event, env: own, capabilities }: HookContext, known: Place): Place {
  const { process, server, env } = adapter.locate(event, own, known.process);
  return { process, server, tmux: paneIn(env), headless: !capabilities().attended && !capabilities().mayBeAttended };
}
