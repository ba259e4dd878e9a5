import { board } from "../../app/board.ts";
import { verifyLog } from "../../app/log.ts";
import { printBoard } from "../board/table.ts";
import { describeInbox } from "../commands/inbox.ts";
import { describeVerification } from "../log_view.ts";
import { print } from "../output.ts";
import { aloud } from "./narrator.ts";
import { playScenes } from "./scenes.ts";
import { setStage } from "./stage.ts";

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

    const rows = await stage.call(board, {});
    await aloud.scene("5. Who needs you, with a few more agents at work: handback board");
    printBoard(rows, Date.now());
    await aloud.scene("6. What you owe them: handback inbox");
    print(describeInbox(rows, Date.now()));
    await aloud.scene("7. Runs, blocks and grants are in a signed log: handback log verify");
    print(describeVerification(await stage.call(verifyLog, {}), false).join("\n"));
    print("\nNext: `handback install`, then keep `handback board --watch` open.");
  } finally {
    process.off("SIGINT", interrupted);
    stage.remove();
  }
}
