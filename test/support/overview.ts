import { findConversations } from "../../src/app/runs/conversations/find";
import { overviewOf } from "../../src/app/runs/conversations/overview";

/** What `ace-playbook conversations` gives. */
export const overview = async (root, selection) => overviewOf(await findConversations(root, selection), new Set());

export const wordsFound = async (root, selection) =>
  (await overview(root, selection)).conversations.flatMap(({ messages }) => messages);
