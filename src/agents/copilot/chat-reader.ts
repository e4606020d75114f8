// VS Code's chat sessions: a first snapshot, then a log of changes to it.
import {
  fields,
  list,
  noWhereabouts,
  string,
  timeOf,
  type Fields,
  type Format,
  type Reader,
  type TranscriptStep,
} from "../../transcripts/steps";
import { alwaysLoads } from "../profiles";
import { COPILOT } from "./profile";

const [SNAPSHOT, SET, PUSH, DELETE] = [0, 1, 2, 3];
const [DENIED, SKIPPED, CANCELLED, VOTED_DOWN] = [0, 5, 2, 0];

const markdown = (value: unknown): string => string(value) || string(fields(value).value);

function applyChange(session: Fields, { kind, k, v, i }: Fields): boolean {
  const path = Array.isArray(k) ? k.map(String) : [];
  if (path[0] !== "requests" || path.some((name) => name in Object.prototype || name === "length")) return false;
  const name = path.pop()!;
  const parent = path.reduce((value, part) => fields(value[part]), session);
  if (kind === PUSH) parent[name] = [...list(parent[name]).slice(0, typeof i === "number" ? i : undefined), ...list(v)];
  else if (kind === SET || kind === DELETE) parent[name] = v;
  else return false;
  return true;
}

function fromPart(conversation: string, part: Fields): TranscriptStep[] {
  if (part.kind === undefined || part.kind === "markdownContent")
    return [{ conversation, kind: "agent", text: markdown(part.content ?? part) }];
  if (part.kind !== "toolInvocationSerialized") return [];
  const { commandLine, terminalCommandState, terminalCommandOutput } = fields(part.toolSpecificData);
  const action: TranscriptStep = {
    conversation,
    kind: "action",
    text: string(fields(commandLine).original) || markdown(part.invocationMessage),
  };
  if (part.isConfirmed === false || [DENIED, SKIPPED].includes(fields(part.isConfirmed).type as number))
    return [action, { conversation, kind: "refusal", text: "" }];
  const failed = fields(terminalCommandState).exitCode || fields(part.resultDetails).isError;
  return [
    action,
    failed
      ? { conversation, kind: "error", text: string(fields(terminalCommandOutput).text) }
      : { conversation, kind: "success" },
  ];
}

function fromRequest(conversation: string, request: Fields): TranscriptStep[] {
  const { requestId, message, timestamp, response, modelState, vote, isSystemInitiated, confirmation } = request;
  // VS Code sends a finished command's output, and a click on Continue, as requests.
  const speaker = isSystemInitiated || confirmation ? "machine" : "user";
  const text = string(fields(message).text);
  return [
    { conversation, at: timeOf(timestamp), kind: "prompt", key: string(requestId), text, speaker },
    ...list(response).flatMap((part) => fromPart(conversation, part)),
    ...(fields(modelState).value === CANCELLED ? [{ conversation, kind: "interruption" } as const] : []),
    ...(vote === VOTED_DOWN ? [{ conversation, kind: "rating", text: "unhelpful" } as const] : []),
  ];
}

function createReader(): Reader {
  let session: Fields = {};
  return {
    whereabouts: noWhereabouts(),
    read(change) {
      if (change.kind !== SNAPSHOT) return applyChange(session, change) ? [] : undefined;
      session = fields(change.v);
      return [];
    },
    finish() {
      const requests = list(session.requests);
      const conversation = string(requests[0]?.requestId);
      return requests.flatMap((request) => fromRequest(conversation, request));
    },
  };
}

export const copilotChat: Format = {
  name: COPILOT.name,
  loads: (name) => alwaysLoads(COPILOT, name),
  createReader,
};
