import * as v from "valibot";
import { loadAdapters } from "../../adapters/hosts.ts";
import { NEEDS, readBoard } from "../features/attention/rows.ts";
import { hostsInUse } from "../store/sessions.ts";
import { operation } from "./operation.ts";
import { IN_PROJECT, isInProject } from "./project.ts";

/** The board for a status bar, which asks every few seconds: it looks at no project's files. */
export const glance = operation({
  name: "glance",
  input: v.object(IN_PROJECT),
  output: v.array(v.object({ need: v.picklist(NEEDS), project: v.string(), since: v.number(), isOver: v.boolean() })),
  caller: "anyone",
  async run({ store, env, clock }, input) {
    const isWanted = isInProject(input.project);
    return readBoard(store, await loadAdapters(hostsInUse(store)), env, clock()).filter(({ session }) =>
      isWanted(session)
    )
      .map(({ need, project, since, isOver }) => ({ need, project, since, isOver }));
  },
});
