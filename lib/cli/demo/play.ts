import { loadAdapters } from "../../../adapters/hosts.ts";
import { readBoard } from "../../features/attention/rows.ts";
import { type BoardRow, boardRowOf } from "../board/board_row.ts";
import { printBoard } from "../board/table.ts";
import { describeInbox } from "../commands/inbox.ts";
import { print } from "../output.ts";
import { withStore } from "../../app/open_store.ts";
import { describeVerification } from "../../store/log/describe.ts";
import { readSigner } from "../../store/log/key.ts";
import { storedLines } from "../../store/log/rows.ts";
import { verifyLines } from "../../store/log/verify.ts";
import { aloud } from "./narrator.ts";
import { playScenes } from "./scenes.ts";
import { setStage, type Stage } from "./stage.ts";

export async function playDemo(): Promise<void> {
  const stage = setStage();
  const interrupted = (): void => {
    stage.remove();
    process.exit(130);
  };
  process.on("SIGINT", interrupted);
  try {
    print("Scripted agents, the real hook, a temp folder. None of their commands is executed.");
    print("Your own settings and state are not touched.");
    await playScenes(stage, aloud);

    const rows = await boardOf(stage);
    await aloud.scene("5. Who needs you, with a few more agents at work: handback board");
    printBoard(rows, Date.now());
    await aloud.scene("6. What you owe them: handback inbox");
    print(describeInbox(rows, Date.now()));
    await aloud.scene("7. Runs, blocks and grants are in a signed log: handback log verify");
    const result = withStore(
      (store) => verifyLines(storedLines(store), readSigner(stage.state)?.publicKey),
      stage.state,
    );
    print(describeVerification(result, "machine", false).join("\n"));
    print("\nNext: `handback install`, then keep `handback board --watch` open.");
  } finally {
    process.off("SIGINT", interrupted);
    stage.remove();
  }
}

export async function boardOf({ state, env }: Stage): Promise<BoardRow[]> {
  const adapters = await loadAdapters();
  return withStore((store) => readBoard(store, adapters, env, Date.now()), state).map(boardRowOf);
}
