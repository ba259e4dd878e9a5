// A model on loopback that answers from a script and keeps what it was sent.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Conversation, Host, HttpReply, Json, ModelRequest, Step } from "./host.ts";

const UNSCRIPTED: Step = { text: "Unscripted reply." };

export interface ScriptedModel extends AsyncDisposable {
  url: string;
  /** The main agent's replies that are still to come. */
  steps: Step[];
  /** What the main agent and its subagents were sent, in order. */
  requests: ModelRequest[];
  subagentRequests: ModelRequest[];
  /** The host's id of the session, once it has made a request. */
  session?: string;
}

/** An error in a function step is thrown when the model is disposed of. */
export async function startModel(host: Host, project: string): Promise<ScriptedModel> {
  const subagentSteps: Step[] = [];
  const errors: unknown[] = [];

  function nextStep({ asker, session }: Conversation, request: ModelRequest): Step | undefined {
    if (asker === "side") return undefined;
    if (asker === "subagent") {
      model.subagentRequests.push(request);
      return subagentSteps.shift();
    }
    model.session = session;
    model.requests.push(request);
    return model.steps.shift();
  }

  async function answer(incoming: IncomingMessage): Promise<HttpReply | undefined> {
    // A host that is closed in the middle of a request is no fault.
    const sent = incoming.method === "POST" && await text(incoming).catch(() => undefined);
    if (!sent || !incoming.complete) return undefined;
    const body = JSON.parse(sent);
    const http = { path: incoming.url!.split("?")[0]!, headers: incoming.headers, body };
    const conversation = host.read(http);
    if (!conversation) return undefined;
    const request = toRequest(body, conversation);
    const step = nextStep(conversation, request) ?? UNSCRIPTED;
    const reply = typeof step === "function" ? await step(request) : step;
    subagentSteps.push(...reply.subagent ?? []);
    const { error } = reply;
    if (error) return { ...error, contentType: "application/json", body: JSON.stringify(error.body) };
    return host.render(reply, http, project);
  }

  const server = createServer(async (incoming, response) => {
    try {
      const reply = await answer(incoming);
      if (reply) {
        response.writeHead(reply.status ?? 200, { ...reply.headers, "content-type": reply.contentType }).end(
          reply.body,
        );
      } else response.writeHead(404).end();
    } catch (error) {
      errors.push(error);
      response.writeHead(400).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const model: ScriptedModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    steps: [],
    requests: [],
    subagentRequests: [],
    async [Symbol.asyncDispose]() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
      if (errors.length > 0) throw errors[0];
    },
  };
  return model;
}

function toRequest(body: Json, { messages }: Conversation): ModelRequest {
  const textFrom = (start: number) =>
    messages.slice(start).filter((message) => !message.fromModel).map((message) => message.text).join("\n");
  return { body, seen: textFrom(0), news: textFrom(messages.findLastIndex((message) => message.fromModel) + 1) };
}
