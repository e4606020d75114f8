// A scripted model for runs on conversations. It knows a lesson by a phrase, and only where the prompt shows that phrase.
import { scriptedModel } from "./scripted-model";
import { CORRECTION, RULE, scratchHome, writeConversation } from "./transcripts";
import { workspace } from "./workspace";

const numbered = (text) =>
  [...text.matchAll(/^(\d+) (.*)/gm)].map(([, number, line]) => ({ number: Number(number), line }));
const tagged = (text, name) => [...text.matchAll(new RegExp(`<${name}_(\\d+)>\\n([^]*?)\\n</`, "g"))];
const idOf = (system, letters, text) =>
  system
    .split("\n")
    .flatMap(
      (line) => (text && line.includes(text) && new RegExp(`^\\[([${letters}]\\d+)\\]`).exec(line)?.[1]) || [],
    )[0];

/** Each lesson is a rule, or `{ rule, kind, reverses, look }`, under its phrase. `reverses` is another lesson's phrase. */
export function conversationRoles(given = { [CORRECTION]: RULE }) {
  const lessons = Object.entries(given).map(([phrase, lesson]) => ({
    phrase,
    kind: "correction",
    ...(typeof lesson === "string" ? { rule: lesson } : lesson),
  }));
  const reversedBy = (lesson) => lessons.find(({ phrase }) => phrase === lesson?.reverses);
  const subjectOf = (rule) => reversedBy(lessons.find((lesson) => lesson.rule === rule))?.rule ?? rule;

  function survey({ system, user }) {
    const themes = lessons.map((lesson) => {
      const { phrase, rule, kind, look } = lesson;
      const messages = numbered(user)
        .filter(({ line }) => line.includes(phrase))
        .map(({ number }) => number);
      const inFile = idOf(system, "R", rule.slice(0, 25));
      const id = inFile ?? idOf(system, "T", rule) ?? idOf(system, "T", reversedBy(lesson)?.rule) ?? "";
      return { lesson: rule, kind: inFile ? "ignored" : kind, messages, id, look: look ? messages[0] : 0 };
    });
    return { themes: themes.filter(({ messages }) => messages.length > 0) };
  }

  function join({ user }) {
    const themes = numbered(user);
    const subjects = [...new Set(themes.map(({ line }) => subjectOf(line)))];
    return {
      groups: subjects.map((subject) =>
        themes.filter(({ line }) => subjectOf(line) === subject).map(({ number }) => number),
      ),
    };
  }

  /** A rule helps where the turn runs its command, and is ignored where the turn has a lesson's phrase. */
  function judge({ user }) {
    const votes = tagged(user, "turn").flatMap(([, turn, text]) => {
      const steps = text.replace(/^Rule .*/gm, "");
      return [...text.matchAll(/^Rule (\d+): (.*)/gm)].flatMap(([, rule, content]) => {
        const isIgnored = lessons.some((lesson) => lesson.rule === content && steps.includes(lesson.phrase));
        const isFollowed = steps.includes(/`(.*?)`/.exec(content)?.[1] ?? "test");
        return isIgnored || isFollowed
          ? [{ turn, rule, why: "It shows.", tag: isIgnored ? "ignored" : "helpful" }]
          : [];
      });
    });
    return { votes };
  }

  function curate({ system, user }) {
    const decisions = tagged(user, "theme").map(([, number, text]) => {
      const content = /: (.*)/.exec(text)[1];
      const reversed = reversedBy(lessons.find(({ rule }) => rule === content));
      const [same, outworn] = [idOf(system, "RP", content), idOf(system, "RP", reversed?.rule)];
      const action = same ? (same.startsWith("R") ? "ignored" : "covered") : outworn ? "replace" : "add";
      const leftOut = numbered(text).filter(({ line }) => reversed && line.includes(reversed.phrase));
      return {
        themes: [number],
        action,
        id: same ?? outworn ?? "",
        content,
        section: "others",
        leave_out: leftOut.map(({ number }) => number),
      };
    });
    return { decisions };
  }

  const teach = ({ user }) => ({
    operations: [...user.matchAll(/Insight: (.*)/g)].map(([, content]) => ({
      type: "ADD",
      section: "others",
      content,
    })),
  });
  return {
    reflector: (request) =>
      (request.user.startsWith("<themes>") ? join : request.user.startsWith("<turn_") ? judge : survey)(request),
    curator: (request) => (request.user.startsWith("<theme_") ? curate : teach)(request),
  };
}

/** For endpoints, which see one text and no role. */
export function answerPrompt(prompt, roles = conversationRoles()) {
  const split = prompt.search(/^<(?:conversations|failures|themes|turn_1|theme_1|budget)>$/m);
  if (split === -1) return '{"status": "ok"}';
  const request = { system: prompt.slice(0, split), user: prompt.slice(split) };
  return JSON.stringify(roles[/^<(?:theme_1|budget)>/.test(request.user) ? "curator" : "reflector"](request));
}

/** A workspace with a home of its own, in which conversations can be held and learned from. */
export async function shop(file = "# Shop\n", others = {}) {
  const home = scratchHome();
  const space = await workspace({ "CLAUDE.md": file, ...others });
  return {
    ...space,
    home,
    talk: (name, records, ...rest) => writeConversation(home, space.root, name, records, ...rest),
    /** A role in `roles` gets the request and the usual reply. */
    async study(lessons, { roles = {}, source = {}, request, ...settings } = {}) {
      const usual = conversationRoles(lessons);
      const answer = (role) => (asked) => (roles[role] ?? usual[role])(asked, () => usual[role](asked));
      const model = scriptedModel({ reflector: answer("reflector"), curator: answer("curator") });
      const end = await space.run(model, { kind: "study", request: { source, ...request }, ...settings });
      return { ...end, model, sent: model.requests.map(({ system, user }) => `${system}\n${user}`).join("\n") };
    },
  };
}
