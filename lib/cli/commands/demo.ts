import { type Command, type ExitCode, UsageError } from "../command.ts";
import { serveFlags } from "../serve_flags.ts";

export const command: Command = {
  maxOperands: 0,
  about: "Plays scripted agents through the real hook, in a temp repo with temp state. It needs no agent installed.",
  flags: { serve: { help: "Show them on the page, where you can answer them" }, ...serveFlags },
  examples: [["handback demo", "see what handback does"], ["handback demo --serve", "try the page in your browser"]],
  async run(args): Promise<ExitCode> {
    const ofPage = Object.keys(serveFlags).find(args.has);
    if (args.has("serve")) await (await import("../demo/on_page.ts")).serveDemo(args);
    else if (ofPage) throw new UsageError(`--${ofPage} goes with --serve.`);
    else await (await import("../demo/play.ts")).playDemo();
    return 0;
  },
};
