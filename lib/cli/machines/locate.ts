import { chooseAmong } from "../../app/candidate.ts";
import { candidates, type Search } from "../../app/find_session.ts";
import { type Client, clientOf, here } from "../client.ts";
import { askOthers, configuredMachines, reportMissing } from "./list.ts";

export interface Located<Name> {
  /** Null for this one. */
  machine: string | null;
  call: Client;
  /** As that machine knows it. */
  session: Name | string;
}

/** The machine that has a session. `MACHINE:NAME` and an id from here ask nobody, and an unknown name stays here. */
export async function locate<Name extends string | undefined>(
  name: Name,
  answering: Omit<Search, "name"> = {},
): Promise<Located<Name>> {
  const on = (machine: string | null, session: Name | string = name): Located<Name> => ({
    machine,
    call: clientOf(machine),
    session,
  });
  const machines = name === undefined ? [] : await configuredMachines();
  if (name === undefined || machines.length === 0) return on(null);
  const named = machines.toSorted((a, b) => b.length - a.length).find((machine) => name.startsWith(`${machine}:`));
  if (named) return on(named, name.slice(named.length + 1));
  const search = { ...answering, name };
  const own = await here(candidates, search);
  if (own.some(({ fit, shortId }) => (fit === "exact" || fit === "id") && name.length >= shortId.length)) {
    return on(null);
  }
  const { rows, missing } = await askOthers(candidates, search);
  reportMissing(missing);
  const chosen = rows.length > 0 ? chooseAmong(name, [...own, ...rows]) : undefined;
  return chosen?.machine ? on(chosen.machine, chosen.fit === "item" ? name : chosen.id) : on(null);
}
