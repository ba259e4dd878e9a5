// pi asks for no permission, so its users add an extension like this one.
export default (pi) =>
  pi.on("tool_call", async ({ input }, { ui }) => {
    if (!await ui.confirm(`Run ${input.command}?`, "")) return { block: true, reason: "Refused." };
  });
