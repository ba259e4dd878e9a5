// One payload for each of Cursor's events. They follow its documentation, and are not captures.
const common = { conversation_id: "chat-1", cursor_version: "3.9.16", workspace_roots: ["/home/dev/project"] };
const call = (tool_name, tool_input) => ({ tool_name, tool_input, tool_use_id: "call-1", cwd: "" });
const shell = call("Shell", { command: "npm test", working_directory: "web" });

export const CURSOR_PAYLOADS = [
  ["sessionStart", {}],
  ["preCompact", {}],
  ["beforeSubmitPrompt", { prompt: "Change the sums" }],
  ["preToolUse", shell],
  ["preToolUse", call("Write", { file_path: "src/sum.js" })],
  ["preToolUse", call("Delete", { path: "src/sum.js" })],
  ["preToolUse", call("MCP:create_issue", { title: "Sums" })],
  ["postToolUse", { ...shell, tool_output: '{"exitCode":0,"output":"ok"}' }],
  ["postToolUseFailure", { ...shell, failure_type: "timeout", error_message: "Timed out", is_interrupt: false }],
  ["afterAgentResponse", { text: "Done." }],
  ["stop", { status: "completed" }],
  ["stop", { status: "aborted" }],
  ["sessionEnd", {}],
].map(([hook_event_name, fields]) => ({ ...common, hook_event_name, ...fields }));
