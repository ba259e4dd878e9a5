import { type EventContext, isolatedAsync } from "./context.ts";
import type { SessionHandle } from "./session.ts";

const ABOUT_TESTS = "After your last change of code, run the project's tests, or say why you could not.";

/** What the agent is told as a session starts, and again after compaction. */
export async function instructions(context: EventContext, { config }: SessionHandle): Promise<(string | undefined)[]> {
  const report = config.report.mode === "off" ? undefined : await isolatedAsync(context, "report gate", async () => {
    const { reportInstructions } = await import("../features/report/instructions.ts");
    return reportInstructions(config.report, context.capabilities().picker);
  });
  return [report, config.tests.mode === "off" ? undefined : ABOUT_TESTS];
}
