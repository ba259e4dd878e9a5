import { paint, print } from "../lib/commands/output.ts";
import { actor } from "./actor.ts";
import { setStage, type Stage } from "./stage.ts";

export async function playDemo(): Promise<void> {
  const stage = setStage();
  try {
    print("Scripted agents, the real hook, a temp folder. Your own settings and state are not touched.");
    await reportScene(stage);
  } finally {
    stage.remove();
  }
}

function scene(title: string): void {
  print(`\n${paint("bold", title)}`);
}

async function reportScene(stage: Stage): Promise<void> {
  const agent = actor(stage, "7c1e-handbook", stage.project("handbook", "main", { "setup.md": "# Setup\n" }));
  scene("A question is left alone");
  await agent.prompt("Where are the setup steps?");
  await agent.stop("In setup.md.");

  scene("A turn that changed something ends with a report");
  await agent.prompt("Add the VPN step");
  await agent.write("setup.md", "# Setup\n\nJoin the VPN first.\n");
  await agent.stop("## ✅ DONE\n- Updated setup.md\n\nLet me know if you need anything else!");
  await agent.stop(
    "## ✅ DONE\n**Setup now starts with joining the VPN**\n\n## ⏳ PENDING\n**you: add the VPN's address**\n\n" +
      "It is in no file here. It goes in the first step of setup.md.",
  );
}
