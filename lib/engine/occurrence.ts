// What is written down of an event.
import { paneIn } from "../base/tmux.ts";
import type { Place } from "../model/attention.ts";
import type { Tool } from "../model/event.ts";
import type { Occurrence } from "../model/occurrence.ts";
import type { Footprint } from "../model/workspace.ts";
import { editFootprint, unknownToolFootprint } from "../workspace/footprint.ts";
import type { EventContext } from "./context.ts";
import type { FileView } from "./file_view.ts";

/** What a handler has worked out about its event. */
export type Details = Partial<Omit<Occurrence, "at" | "delay">>;

/** With `copies`, the files that a call names are copied. */
export function occurrenceOf(context: EventContext, details: Details, copies: boolean): Occurrence {
  const { event, now, clock, files } = context;
  const { footprint, denied } = details;
  const versions = footprint && footprint.paths.length > 0 && !denied &&
    files.versions(footprint, copies);
  return { event, at: now, delay: clock() - now, ...details, ...versions && { footprint: { ...footprint, versions } } };
}

/** For any tool but the shell, whose command must be parsed. */
export function toolFootprint(
  files: FileView,
  tool: Tool,
  root: string,
): Footprint | undefined {
  if (tool.kind === "other" && !tool.endUnseen) return unknownToolFootprint(tool.paths, tool.acts, files, root);
  if (tool.kind !== "edit") return undefined;
  return editFootprint(tool.paths, files, root, files.scratchDirs);
}

/** `known` is where the session was last seen. */
export function placeOf({ adapter, event, env: own, capabilities }: EventContext, known: Place): Place {
  const { process, server, env, name = event.title ?? known.name } = adapter.locate(event, own, known.process);
  return {
    process,
    server,
    name,
    tmux: paneIn(env),
    headless: !capabilities().attended && !capabilities().mayBeAttended,
  };
}
