import { Agent, GOOD_REPORT } from "../../support/agent.ts";
import { initNodeProject } from "../../support/project.ts";
import { assertLetThrough, hookLaunch, launchFor, withPeer } from "../launches.ts";
import { type Contender, fasterBy, type Scenario } from "../scenario.ts";
import { writeTranscript } from "../transcript.ts";
import { withSafetyNet } from "./guard.ts";

const READS = ["git status --short", "grep -rn sum src | head", "cat package.json"];
const PEERS = ["agent-state.sh", "cc-safety-net", "status-report.cjs", "require-green.sh"];

/** A prompt, 30 tool calls (12 reads, 9 commands that read, 6 edits, 2 builds, the tests) and a stop. */
function eventsOf(agent: Agent): [name: string, fields: object][] {
  const file = { file_path: agent.sandbox.path("src/sum.js") };
  const shell = (command) => ["Bash", { command }];
  const tools = [
    ...Array(12).fill(["Read", file]),
    ...[...READS, ...READS, ...READS].map(shell),
    ...Array(6).fill(["Edit", file]),
    ...["npm run build", "npm run build", "npm test"].map(shell),
  ];
  const calls = tools.map(([name, input]) => agent.call(name, input));
  return [
    ["UserPromptSubmit", { prompt: "Round the sums" }],
    ...calls.flatMap((call) => [["PreToolUse", call], ["PostToolUse", { ...call, tool_response: { stdout: "ok" } }]]),
    ["Stop", { last_assistant_message: GOOD_REPORT }],
  ];
}

export const turn: Scenario = {
  name: "turn",
  title: "all the hook time of a turn with 30 tool calls",
  runs: 8,
  contenders(sandbox, peersDir) {
    initNodeProject(sandbox, { ".claude/last-edit": "1\n", ".claude/last-green": "2\n" });
    const agent = new Agent(sandbox);
    writeTranscript(agent, 1e6, GOOD_REPORT);
    /** A peer runs on the events that its own instructions register it for. */
    const peer = (name, argv, wanted): Contender[] => [{
      name,
      prepare: () =>
        eventsOf(agent).filter(([event, fields]) => wanted(event, fields)).map(([event, fields]) =>
          launchFor(agent, argv, event, fields)
        ),
    }];
    const atStop = (file, needs) =>
      withPeer(peersDir, { file, needs }, (argv) => peer(file, argv, (event) => event === "Stop"));
    return [
      {
        name: "handback",
        prepare: () =>
          eventsOf(agent).map(([event, fields]) => ({
            ...hookLaunch(agent, event, fields),
            before: () =>
              event === "PostToolUse" && fields.tool_name === "Edit" &&
              sandbox.write("src/sum.js", crypto.randomUUID()),
          })),
        verify: (outcome) => assertLetThrough(sandbox, outcome),
      },
      ...withPeer(
        peersDir,
        { file: PEERS[0], needs: ["sh", "jq"] },
        (argv) => peer(PEERS[0], [...argv, "working"], (event) => event !== "PreToolUse"),
      ),
      ...withSafetyNet((argv) =>
        peer(PEERS[1], argv, (event, { tool_name }) => event === "PreToolUse" && tool_name === "Bash")
      ),
      ...atStop(PEERS[2], ["node"]),
      ...atStop(PEERS[3], ["sh"]),
    ];
  },
  targets: [{
    ...fasterBy(1, "handback", "the four peers together"),
    measure: (of) => PEERS.reduce((sum, name) => sum + of(name).p50, 0) / of("handback").p50,
  }],
};
