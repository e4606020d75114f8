import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const completion = (content, { finish = "stop", usage } = {}) => ({
  body: { choices: [{ message: { role: "assistant", content }, finish_reason: finish }], usage },
});

export const failure = (status, message, headers = {}) => ({ status, headers, body: { error: { message } } });

/** A loopback server for one test. `answer` gives `{ status, headers, body }`, or nothing to leave a call hanging. */
export async function endpoint(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const seen = { url: request.url, headers: request.headers, raw, body: raw ? JSON.parse(raw) : undefined };
    requests.push(seen);
    const reply = await answer(seen);
    if (!reply) return;
    response.writeHead(reply.status ?? 200, { "content-type": "application/json", ...reply.headers });
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, baseUrl: `${origin}/v1`, requests, close };
}
