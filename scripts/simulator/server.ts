// An OpenAI-compatible simulated model on loopback. It shows the loop's mechanics and cost, not how a real model learns.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { ADVICE, createRoles, ticketsIn } from "./roles";
import { chance, type World } from "./world";

const CACHE_BLOCK_CHARS = 512;
const CACHE_MIN_CHARS = 4096;
const PRICE = { fresh: 1, cached: 0.1, output: 4 };
const SLOTS = 64;

export const SIMULATED_MODELS = {
  generatorModel: "simulated-generator",
  reflectorModel: "simulated-reflector",
  curatorModel: "simulated-curator",
};

export interface SimulatorOptions {
  latencyMs?: number;
  /** The share of replies that are an error, dropped, empty, cut off, fenced or after a `<think>`. */
  faults?: number;
  shortBullets?: boolean;
}

export interface Simulator {
  url: string;
  /** `reflected` holds train tickets that reached the Reflector; `leaked`, others that got past the Generator. */
  stats: { calls: number; cost: number; reflected: Set<string>; leaked: Set<string> };
  close(): void;
}

interface Reply {
  content: string;
  finish: string;
  usage: object;
}

const tokens = (chars: number): number => Math.ceil(chars / 4);

function send(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

function sendReply(response: ServerResponse, { content, finish, usage }: Reply): void {
  send(response, 200, {
    object: "chat.completion",
    usage,
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: finish }],
  });
}

const FAULTS: ((response: ServerResponse, reply: Reply) => void)[] = [
  (response) => send(response, 429, { error: { message: "Rate limit reached" } }, { "retry-after-ms": "50" }),
  (response) => send(response, 503, { error: { message: "Overloaded" } }),
  (response) => response.destroy(),
  (response, reply) => sendReply(response, { ...reply, content: "" }),
  (response, reply) => sendReply(response, { ...reply, content: reply.content.slice(0, -25), finish: "length" }),
  (response, reply) => sendReply(response, { ...reply, content: `Here it is:\n\`\`\`json\n${reply.content}\n\`\`\`` }),
  (response, reply) => sendReply(response, { ...reply, content: `<think>Try {"draft": 1}.</think>\n${reply.content}` }),
];

function prefixHashes(model: string, prompt: string): string[] {
  const hash = createHash("sha1").update(model);
  return Array.from({ length: Math.floor(prompt.length / CACHE_BLOCK_CHARS) }, (_, block) =>
    hash
      .update(prompt.slice(block * CACHE_BLOCK_CHARS, (block + 1) * CACHE_BLOCK_CHARS))
      .copy()
      .digest("base64"),
  );
}

export async function startSimulator(
  world: World,
  { latencyMs = 200, faults = 0, shortBullets = false }: SimulatorOptions = {},
): Promise<Simulator> {
  const roles = createRoles(world, shortBullets ? "" : ADVICE);
  const stats = { calls: 0, cost: 0, reflected: new Set<string>(), leaked: new Set<string>() };
  const cachedPrefixes = new Set<string>();
  const slots = new PQueue({ concurrency: SLOTS });
  let [requests, faultsServed] = [0, 0];

  async function complete(model: string, prompt: string): Promise<Reply> {
    const prefixes = prefixHashes(model, prompt);
    const sharedChars = prefixes.filter((prefix) => cachedPrefixes.has(prefix)).length * CACHE_BLOCK_CHARS;
    await sleep(latencyMs);
    for (const prefix of prefixes) cachedPrefixes.add(prefix);

    const content = JSON.stringify(roles[model]!(prompt));
    const [input, output, cached] = [
      tokens(prompt.length),
      tokens(content.length),
      sharedChars >= CACHE_MIN_CHARS ? tokens(sharedChars) : 0,
    ];
    stats.calls++;
    stats.cost += (input - cached) * PRICE.fresh + cached * PRICE.cached + output * PRICE.output;
    for (const { id, split } of model === SIMULATED_MODELS.generatorModel ? [] : ticketsIn(world, prompt)) {
      if (split !== "train") stats.leaked.add(id);
      else if (model === SIMULATED_MODELS.reflectorModel) stats.reflected.add(id);
    }
    return {
      content,
      finish: "stop",
      usage: { prompt_tokens: input, completion_tokens: output, prompt_tokens_details: { cached_tokens: cached } },
    };
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url?.endsWith("/models"))
      return send(response, 200, { object: "list", data: Object.keys(roles).map((id) => ({ id })) });
    const { model, messages } = (await json(request)) as { model: string; messages: { content: string }[] };
    if (!Object.hasOwn(roles, model)) return send(response, 404, { error: { message: `No model ${model}` } });
    const serial = requests++;
    const reply = await slots.add(() => complete(model, messages.map(({ content }) => content).join("\n")));
    (chance(world.seed, serial, "fault") < faults ? FAULTS[faultsServed++ % FAULTS.length]! : sendReply)(
      response,
      reply,
    );
  }

  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    stats,
    close: () => server.close().closeAllConnections(),
  };
}
