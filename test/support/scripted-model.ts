// A scripted model for a world where each word has a secret code, which it knows only if the prompt says it.
import { jsonl } from "./playbooks";

export const codeOf = (word) => `code-of-${word}`;
export const ruleFor = (word) => `For ${word}, say ${codeOf(word)}.`;

/** One task for each entry of `words`. */
export const tasksOn = (split, words) =>
  jsonl(
    words.map((word, index) => ({
      id: `${split}${index}`,
      question: `${split}${index}: what about ${word}?`,
      target: codeOf(word),
    })),
  );

export const repeat = (words, count) => Array.from({ length: count }, (_, index) => words[index % words.length]);

const wordIn = (text) => /what about (\w+)\?/.exec(text)[1];

const ROLES = {
  generator({ system, user }) {
    const rule = new RegExp(`(?:\\[(\\S+)\\][^\\n]*)?For ${wordIn(user)}, say ([\\w-]+)`, "g");
    const [, id, answer = "unknown"] = [...`${system}\n${user}`.matchAll(rule)].at(-1) ?? [];
    return { reasoning: "Looked it up.", bullet_ids: id ? [id] : [], final_answer: answer };
  },
  reflector({ user }) {
    const used = /<bullets_used>\n\[(\S+)\].*say ([\w-]+)/.exec(user);
    const tag = used?.[2] === codeOf(wordIn(user)) ? "helpful" : "harmful";
    return {
      error_identification: "No code.",
      key_insight: ruleFor(wordIn(user)),
      bullet_tags: used ? [{ id: used[1], tag }] : [],
    };
  },
  curator({ system, user }) {
    const fresh = [...user.matchAll(/Insight: (.*)/g)]
      .map(([, insight]) => insight)
      .filter((insight) => !system.includes(insight));
    return { operations: fresh.map((content) => ({ type: "ADD", section: "others", content })) };
  },
};

/** An override gets the request and the usual reply. It may give a reply's object, its raw text, or throw. */
export function scriptedModel(overrides = {}) {
  const requests = [];
  return {
    requests,
    prompts: (role) =>
      requests.filter((request) => request.role === role).map(({ system, user }) => `${system}\n${user}`),
    async complete(request) {
      requests.push(request);
      const usual = () => ROLES[request.role](request);
      const reply = await (overrides[request.role] ? overrides[request.role](request, usual) : usual());
      return { text: typeof reply === "string" ? reply : JSON.stringify(reply) };
    },
  };
}
