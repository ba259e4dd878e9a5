// `board --line`. A status bar runs it every few seconds, so it loads nothing that parses flags or colours text.
import { glance } from "../app/glance.ts";
import { count } from "../base/wording.ts";
import { byNeed } from "../features/attention/rows.ts";
import { statusLine } from "../features/attention/status_line.ts";
import { here } from "./client.ts";
import { askOthers } from "./machines/list.ts";
import { print } from "./output.ts";

export async function printStatusLine(project?: string): Promise<0> {
  const [own, { rows, missing }] = [await here(glance, { project }), await askOthers(glance, { project })];
  const silent = missing.length > 0 && `${count(missing.length, "machine")} silent`;
  print([statusLine(rows.length > 0 ? [...own, ...rows].sort(byNeed) : own), silent].filter(Boolean).join(" · "));
  return 0;
}
