// The least that any hook with a store does: read the event, write one row, reply.
import { openStore } from "../../lib/store/store.ts";
import { readStdin, writeAll } from "../../lib/base/stdio.ts";

const { tool_name } = JSON.parse(readStdin(1024 * 1024)!.toString()) as { tool_name: string };
const store = openStore(process.argv[2]!);
store.transaction(() => store.run("INSERT OR REPLACE INTO chores VALUES (?, ?)", tool_name, Date.now()));
store.close();
writeAll(1, "{}\n");
