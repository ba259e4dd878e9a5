// What a handler does about secrets: it hides them from the model and from the record, and tells of those that got out.
import { join, resolve } from "node:path";
import { homeDir } from "../base/paths.ts";
import { isSecretFile } from "../base/precious_files.ts";
import { mapStrings, markerFor, type Secret, withMarkers } from "../base/secret_values.ts";
import { maskSecrets, maskText } from "../base/secrets.ts";
import { someOf } from "../base/wording.ts";
import type { Event, EventOf } from "../model/event.ts";
import type { SecretFinder, SecretSources } from "../model/secrets.ts";
import type { EventContext } from "./context.ts";
import { secretsShown } from "./exposure.ts";
import type { SessionHandle } from "./session.ts";

export interface Hidden {
  /** The event, fit to be stored. */
  event: Event;
  hide: SessionHandle["hide"];
  /** What the model is to get in place of the call's result. */
  response?: unknown;
  /** The names of the secrets that reach the model all the same. */
  leaked: string[];
  /** Why a prompt must not reach the model. */
  refusal?: string;
}

export function sourcesOf({ session: { root, workspace }, config }: SessionHandle): Omit<SecretSources, "cwd"> {
  return { root, files: workspace.envFiles?.map((name) => join(root, name)), ignore: config.secrets.ignore };
}

/** Texts are masked here, once, before anything is stored. A command stays whole, since the guard must read it. */
export async function hideSecrets(context: EventContext, handle: SessionHandle): Promise<Hidden> {
  const { event, files } = context;
  const finder = await files.secrets({ ...sourcesOf(handle), cwd: event.cwd });
  const known = (text: string): string => withMarkers(text, finder.known(), () => "***");
  return { hide: known, leaked: [], event, ...await hideIn(context, handle, finder, known) };
}

async function hideIn(
  context: EventContext,
  handle: SessionHandle,
  finder: SecretFinder,
  known: Hidden["hide"],
): Promise<Partial<Hidden>> {
  const { event, adapter } = context;
  const { mode } = handle.config.secrets;
  const mask = <T>(value: T): T => value === undefined ? value : mapStrings(value, (text) => maskText(known(text)));
  switch (event.kind) {
    case "prompt": {
      const inFiles = mode === "off" ? [] : await secretsIn(event.attached ?? [], context, handle);
      if (mode === "mask" && inFiles.length > 0) return { refusal: refusalOver(inFiles) };
      const shown = mode === "off" ? [] : [...await finder.find(event.text), ...inFiles];
      // The text as typed still tells a prompt that an agent scheduled.
      return { event: { ...event, masked: maskSecrets(known(event.text.slice(0, 4000))) }, leaked: namesOf(shown) };
    }
    case "stop": {
      const { answer, allSaid, plan } = event;
      return { event: { ...event, ...mask({ answer, allSaid, plan }) } };
    }
    case "words":
      return { event: { ...event, text: mask(event.text) } };
    case "interrupt":
    case "session-end":
      return { event: { ...event, error: mask(event.error) } };
    case "tool-end": {
      const shown = mode === "off" ? [] : await secretsShown({ ...context, event }, sourcesOf(handle));
      const hide = (text: string): string => withMarkers(text, shown, markerFor);
      const canHide = mode === "mask" && adapter.replacesOutput(event) && event.response !== undefined;
      const { call, result } = event;
      const tool = call.tool.kind === "question" ? mask(call.tool) : call.tool;
      const stored: EventOf<"tool-end"> = {
        ...event,
        call: { ...call, tool },
        response: undefined,
        result: { ...result, output: result.output && known(hide(result.output)) },
      };
      return canHide && shown.length > 0
        ? { event: stored, response: mapStrings(event.response, hide) }
        : { event: stored, leaked: namesOf(shown) };
    }
    default:
      return {};
  }
}

async function secretsIn(names: string[], context: EventContext, handle: SessionHandle): Promise<Secret[]> {
  const { event: { cwd }, env, files } = context;
  if (names.length === 0) return [];
  const paths = names.map((name) => resolve(cwd, name.replace(/^~(?=\/)/, () => homeDir(env))))
    .filter((path) => isSecretFile(path.replaceAll("\\", "/")));
  const { read } = await files.shellEnv();
  const finder = await files.secrets({ ...sourcesOf(handle), cwd, files: paths });
  return await finder.find(paths.map((path) => read(path) ?? "").join("\n"));
}

function refusalOver(secrets: Secret[]): string {
  return `This prompt was not sent, because a file that it attaches holds ${someOf(namesOf(secrets))}. ` +
    "Name the file without attaching it, and the agent will read it with its secrets masked.";
}

function namesOf(secrets: Secret[]): string[] {
  return [...new Set(secrets.map(({ name }) => name))];
}
