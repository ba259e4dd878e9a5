// `handback serve` as a user starts it, and a plain client of it.
import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

/** Resolves once it listens. tmux and ssh are on its PATH, unless `env` has another. */
export async function startServer(box, { args = ["serve", "--port", "0"], env = {} } = {}) {
  const child = box.start([...args, "--json"], { env: { PATH: `${box.env.PATH}:${process.env.PATH}`, ...env } });
  const [complaints, closed] = [text(child.stderr), once(child, "close")];
  const [line] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    closed.then(async () => Promise.reject(new Error(`It did not start: ${await complaints}`))),
  ]);
  const { url, pairUrl, code } = JSON.parse(line);
  const server = {
    ...{ url, pairUrl, code, child, port: new URL(url).port, token: undefined },
    /** Unlike `fetch`, it sends any Host. */
    async send(path, { body, token = server.token, headers = {}, method = body === undefined ? "GET" : "POST" } = {}) {
      const sent = request(url + path, {
        method,
        agent: false,
        headers: { ...token && { authorization: `Bearer ${token}` }, ...headers },
      });
      const [response] = await once(sent.end(typeof body === "object" ? JSON.stringify(body) : body), "response");
      const content = await text(response);
      const json = /json/.test(response.headers["content-type"]) ? JSON.parse(content) : undefined;
      return { status: response.statusCode, headers: response.headers, text: content, json };
    },
    /** Later requests have its credential. */
    async pair(link = pairUrl) {
      const { json } = await server.send("/pair", { body: { code: link.split("#pair=")[1] } });
      server.token = json.token;
      return json;
    },
    call: (name, input, more = {}) => server.send(`/api/${name}`, { body: { input, ...more } }),
    async [Symbol.asyncDispose]() {
      child.kill();
      await closed;
    },
  };
  return server;
}
