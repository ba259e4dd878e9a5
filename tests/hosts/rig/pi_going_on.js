// Sends a prompt in the user's name after the first answer, as extensions for goals and loops do.
export default (pi) => {
  let hasSent = false;
  pi.on("agent_end", () => {
    if (!hasSent) pi.sendUserMessage("Go on.", { deliverAs: "followUp" });
    hasSent = true;
  });
};
