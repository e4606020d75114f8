// Any OpenAI-compatible chat endpoint.
import OpenAI, { APIError } from "openai";
import type {
  ChatCompletion,
  ChatCompletionCreateParamsNonStreaming as Params,
} from "openai/resources/chat/completions";
import { CallFailed } from "../base/errors";
import type { Embed, Model, ModelReply, ModelRequest, Role } from "../engine/ports";
import { classifyError, describeError, throwErrorInBody } from "./openai-errors";
import { toReply } from "./openai-reply";

/** Under the 300 s after which Node's fetch gives up with a vaguer message. */
const TIMEOUT_MS = 280_000;
const LIST_TIMEOUT_MS = 15_000;

export interface Endpoint {
  baseUrl: string;
  apiKey?: string;
}

/** What a model accepts. It starts at the most useful, and gives way to the endpoint's errors. */
interface Dialect {
  format: "json_schema" | "json_object" | "text";
  temperature: boolean;
  systemRole: boolean;
}

function createClient({ baseUrl, apiKey }: Endpoint): OpenAI {
  // The SDK adds headers from OPENAI_* variables, which are not meant for every endpoint.
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (apiKey) headers.authorization = `Bearer ${apiKey}`;
  // Anthropic's list of models is not part of its OpenAI-compatible API.
  if (apiKey && new URL(baseUrl).host === "api.anthropic.com")
    Object.assign(headers, { "x-api-key": apiKey, "anthropic-version": "2023-06-01" });
  return new OpenAI({
    baseURL: baseUrl,
    apiKey: "set in fetch",
    maxRetries: 0,
    logLevel: "off",
    fetch: (url, init) => fetch(url, { ...init, headers }),
  });
}

export function createOpenAiModel(endpoint: Endpoint, names: Record<Role, string>, timeoutMs = TIMEOUT_MS): Model {
  const client = createClient(endpoint);
  const dialects = new Map<string, Dialect>();

  async function complete(request: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const model = names[request.role];
    const dialect = dialects.get(model) ?? { format: "json_schema", temperature: true, systemRole: true };
    const call = new AbortController();
    const abort = (): void => call.abort();
    const timer = setTimeout(abort, timeoutMs);
    signal.addEventListener("abort", abort);
    let completion: ChatCompletion;
    try {
      completion = await client.chat.completions.create(toParams(model, request, dialect), { signal: call.signal });
      throwErrorInBody(completion);
    } catch (error) {
      signal.throwIfAborted();
      // A local server queues what it cannot serve at once, and that wait counts too.
      if (call.signal.aborted)
        throw new CallFailed(`${model} gave no reply within ${timeoutMs / 1000} s.`, { overloaded: true });
      const concession = concede(dialect, error);
      if (!concession) throw classifyError(error, endpoint, model);
      // Another call may have adapted further meanwhile.
      const current = dialects.get(model) ?? dialect;
      dialects.set(model, { ...current, ...concession, ...(current.format === "text" && { format: "text" }) });
      return complete(request, signal);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
    return toReply(completion, request, model);
  }
  return { complete };
}

export function createEmbedder(endpoint: Endpoint, model: string): Embed {
  const client = createClient(endpoint);
  return {
    model: `${new URL(endpoint.baseUrl).hostname} ${model}`,
    async vectors(input, signal) {
      // Not every server can send base64, which the SDK asks for by default.
      const request = client.embeddings.create(
        { model, input, encoding_format: "float" },
        { signal, maxRetries: 3, timeout: TIMEOUT_MS },
      );
      const { data } = await request.catch((error: unknown) => Promise.reject(classifyError(error, endpoint, model)));
      if (data?.length !== input.length) throw new CallFailed(`${model} did not give one vector for each text.`);
      return data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => Float32Array.from(embedding));
    },
  };
}

export async function listModels(endpoint: Endpoint): Promise<string[]> {
  try {
    const page = await createClient(endpoint).models.list({ timeout: LIST_TIMEOUT_MS });
    return page.data.map(({ id }) => id).sort();
  } catch (error) {
    throw classifyError(error, endpoint);
  }
}

function toParams(model: string, { role, system, user, schema, sampled }: ModelRequest, dialect: Dialect): Params {
  const formats = {
    json_schema: { type: "json_schema", json_schema: { name: role, strict: true, schema } },
    json_object: { type: "json_object" },
    text: undefined,
  } as const;
  return {
    model,
    messages: dialect.systemRole
      ? [
          { role: "system", content: system },
          { role: "user", content: user },
        ]
      : [{ role: "user", content: `${system}\n\n${user}` }],
    response_format: formats[dialect.format],
    // At temperature 0 a retry or a repeat would give the same reply.
    temperature: dialect.temperature && !sampled ? 0 : undefined,
  };
}

function concede(dialect: Dialect, error: unknown): Partial<Dialect> | undefined {
  if (!(error instanceof APIError) || ![400, 422, 500, 501].includes(error.status as number)) return undefined;
  const complaint = `${error.param ?? ""} ${describeError(error)}`;
  if (dialect.temperature && /temperature/i.test(complaint)) return { temperature: false };
  if (
    dialect.format !== "text" &&
    /response[_ ]format|json[_ ](?:schema|object|mode)|structured output/i.test(complaint)
  ) {
    return { format: dialect.format === "json_schema" ? "json_object" : "text" };
  }
  if (
    dialect.systemRole &&
    /system.{0,30}(?:role|not supported)|role.{0,60}system|developer instruction/i.test(complaint)
  ) {
    return { systemRole: false };
  }
  return undefined;
}
