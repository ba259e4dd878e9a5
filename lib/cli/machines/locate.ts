import { withStore } from "../../app/open_store.ts";
import { printError } from "../output.ts";
import { candidatesFor, chooseAmong } from "../pick_session.ts";
import { configuredMachines } from "./list.ts";

/** A session on another machine. */
export interface Elsewhere {
  machine: string;
  /** As that machine knows it. */
  name: string;
}

/** Undefined for a session of this machine, or one that no machine has. `MACHINE:NAME` and an id from here ask nobody. */
export async function locate(name: string | undefined): Promise<Elsewhere | undefined> {
  const machines = name === undefined ? [] : await configuredMachines();
  if (name === undefined || machines.length === 0) return undefined;
  const named = machines.toSorted((a, b) => b.length - a.length).find((machine) => name.startsWith(`${machine}:`));
  if (named) return { machine: named, name: name.slice(named.length + 1) };
  const here = withStore((store) => candidatesFor(store, name));
  if (here.some(({ fit, shortId }) => fit !== "name" && name.length >= shortId.length)) return undefined;
  const [{ askAll }, { candidatesOn }] = await Promise.all([import("./ssh.ts"), import("./answers.ts")]);
  const { found, missing } = await askAll(machines, (machine) => candidatesOn(machine, name));
  for (const sentence of missing) printError(`handback: ${sentence}`);
  const chosen = found.length > 0 ? chooseAmong(name, [...here, ...found]) : undefined;
  return chosen?.machine ? { machine: chosen.machine, name: chosen.id } : undefined;
}
