import * as v from "valibot";
import { loadAdapters } from "../../adapters/hosts.ts";
import { NEEDS, readBoard } from "../features/attention/rows.ts";
import { operation } from "./operation.ts";

/** The board for a status bar, which asks every few seconds: it looks at no project's files. */
export const glance = operation({
  name: "glance",
  input: v.object({}),
  output: v.array(v.object({ need: v.picklist(NEEDS), project: v.string(), since: v.number() })),
  caller: "anyone",
  run: async ({ store, env, clock }) =>
    readBoard(store, await loadAdapters(), env, clock()).map(({ need, project, since }) => ({ need, project, since })),
});
