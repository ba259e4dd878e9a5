import type * as v from "valibot";
import type { FOR_THE_PAGE } from "../../../app/remote/served.ts";
import { printable } from "../../../base/printable.ts";
import type { partOfDiff, partOfTurn } from "../../parts.ts";
import { stored } from "./stored.ts";

type Served = typeof FOR_THE_PAGE;
type InParts = { show: ReturnType<typeof partOfTurn>; diff: ReturnType<typeof partOfDiff> };
export type Name = keyof Served;
export type Input<N extends Name> = v.InferInput<Served[N]["input"]>;
export type Output<N extends Name> = N extends keyof InParts ? InParts[N] : v.InferOutput<Served[N]["output"]>;

/** One agent, on one machine. */
export interface Who {
  machine: string | null;
  host: string;
  session: string;
}

/** Not a cookie: those ignore ports, and agents run servers on localhost. */
export const token = stored<string | null>("token", null);

export class Unreachable extends Error {}

export async function request<T>(path: string, body?: object, signal?: AbortSignal): Promise<T | undefined> {
  const sent = token.value;
  const lost = (): never => {
    throw new Unreachable("The server did not answer.");
  };
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...sent && { Authorization: `Bearer ${sent}` } },
    body: body && JSON.stringify(body),
    signal,
  }).catch(lost);
  if (response.status === 204) return undefined;
  // What is not JSON comes from a tunnel that has lost the server. Marks that reorder text could disguise a command.
  const answer = await response.text()
    .then((text) => JSON.parse(text, (key, one) => typeof one === "string" && key !== "session" ? printable(one) : one))
    .catch(lost);
  if (response.ok) return answer;
  if (response.status === 401 && path.startsWith("/api/") && token.value === sent) token.value = null;
  throw new Error(answer.error);
}

/** `limit` is how many characters of each answer or file to bring. */
export async function call<N extends Name>(
  machine: string | null,
  name: N,
  input: Input<N>,
  limit?: number,
): Promise<Output<N>> {
  return (await request<Output<N>>(`/api/${name}`, { machine, input, limit }))!;
}

export function exact({ host, session }: Who): { session: { host: string; id: string } } {
  return { session: { host, id: session } };
}

export function keyOf({ machine, host, session }: Who): string {
  return JSON.stringify([machine, host, session]);
}
