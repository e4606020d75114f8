// What the simulated model says in each role. It knows a rule only if the prompt holds it.
import { chance, wrongQueue, type Ticket, type World } from "./world";

const RULE = /about ([a-z]+ [a-z]+) (?:go )?to queue ([a-z]+)/;
const LESSON = /Lesson: tickets about ([a-z]+ [a-z]+) go to queue ([a-z]+)/g;
const BULLET = /\[([a-z]+-\d{5,})\](?: helpful=(\d+) harmful=(\d+))?((?:(?!\[[a-z]+-\d{5,}\])[^\n])*)/g;
const SHARE_OF_WRONG_DIAGNOSES = 0.05;
const SHARE_OF_REWORDED_REPEATS = 0.1;
// Padding that gives replies and bullets a realistic length, and so a realistic cost.
const PROSE =
  "I read the wording of the ticket, set the greeting aside, named the topic, and compared that topic with each rule at hand before settling on one queue. ";
export const ADVICE =
  " Decide by the topic that the customer names, not by the tone or the opening words, and reply with the bare queue name so that the desk can file the ticket without a second look.";

interface Rule {
  topic: string;
  queue: string;
}

function bulletsIn(prompt: string): (Rule & { id: string; score: number })[] {
  return [...prompt.matchAll(BULLET)].flatMap(([, id, helpful = "0", harmful = "0", text]) => {
    const rule = RULE.exec(text!.split("Lesson:")[0]!);
    return rule ? [{ id: id!, score: Number(helpful) - Number(harmful), topic: rule[1]!, queue: rule[2]! }] : [];
  });
}

const lessonsIn = (prompt: string): Rule[] =>
  [...prompt.matchAll(LESSON)].map(([, topic, queue]) => ({ topic: topic!, queue: queue! }));

export const ticketsIn = ({ tickets }: World, prompt: string): Ticket[] =>
  [...new Set(prompt.match(/T-\d{6}/g))].flatMap((id) => tickets.get(id) ?? []);

/** Two rules on one topic are a repeat or a conflict. */
function tidier(prompt: string): object {
  const pairs = bulletsIn(prompt).flatMap((second, _, all) => {
    const first = all.find(({ topic }) => topic === second.topic)!;
    return first === second ? [] : [{ ...first, ids: [first.id, second.id], other: second.queue }];
  });
  return {
    merges: pairs
      .filter(({ queue, other }) => queue === other)
      .map(({ ids, topic, queue }) => ({ ids, content: `Tickets about ${topic} go to queue ${queue}.` })),
    conflicts: pairs
      .filter(({ queue, other }) => queue !== other)
      .map(({ ids, topic }) => ({ ids, reason: `They send ${topic} to different queues.` })),
  };
}

export function createRoles(world: World, advice: string): Record<string, (prompt: string) => object> {
  /** Follows a diagnosis first, then the best-scored bullet (the later one on a tie), then what it knows. */
  function generator(prompt: string): object {
    const ticket = ticketsIn(world, prompt).at(-1);
    if (!ticket) return { reasoning: "No ticket was given.", bullet_ids: [], final_answer: "unknown" };
    const { name, queue, known } = ticket.topic;
    const lesson = lessonsIn(prompt).findLast(({ topic }) => topic === name);
    const bullet = bulletsIn(prompt)
      .filter(({ topic }) => topic === name)
      .sort((a, b) => a.score - b.score)
      .at(-1);
    return {
      reasoning: PROSE.repeat(3) + (bullet ? `I relied on [${bullet.id}].` : ""),
      bullet_ids: bullet ? [bullet.id] : [],
      final_answer: lesson?.queue ?? bullet?.queue ?? (known ? queue : "unknown"),
    };
  }

  /** Draws a lesson only where the right queue appears in the prompt, and now and then draws a wrong one. */
  function reflector(prompt: string): object {
    const bullets = bulletsIn(prompt);
    const tickets = ticketsIn(world, prompt).filter((ticket) => new RegExp(`\\b${ticket.topic.queue}\\b`).test(prompt));
    const lessons = tickets.map((ticket) => {
      const misled = chance(world.seed, ticket.id, "misled") < SHARE_OF_WRONG_DIAGNOSES;
      return `Lesson: tickets about ${ticket.topic.name} go to queue ${misled ? wrongQueue(world, ticket) : ticket.topic.queue}.`;
    });
    return {
      reasoning: PROSE,
      error_identification: "I compared the answer with the expected queue.",
      root_cause_analysis: "The queue follows from a house rule, not from the wording of the ticket.",
      correct_approach: "Name the topic, then apply the house rule for it.",
      key_insight: lessons.join(" ") || "Nothing can be concluded without the expected answer.",
      bullet_tags: tickets.flatMap(({ topic }) =>
        bullets
          .filter((bullet) => bullet.topic === topic.name)
          .map((bullet) => ({ id: bullet.id, tag: bullet.queue === topic.queue ? "helpful" : "harmful" })),
      ),
    };
  }

  /** Adds each lesson that no bullet in the prompt holds, obeys "at most N", and now and then repeats itself. */
  function curator(prompt: string): object {
    if (prompt.includes("<rules>")) return tidier(prompt);
    const note = /^The user said: "(.*)"$/m.exec(prompt)?.[1];
    if (note) return { operations: [{ type: "ADD", section: "others", content: note }] };
    const key = ({ topic, queue }: Rule): string => `${topic}>${queue}`;
    const held = new Set(bulletsIn(prompt).map(key));
    const lessons = [...new Map(lessonsIn(prompt).map((lesson) => [key(lesson), lesson])).values()];
    const context = ticketsIn(world, prompt)[0]?.id ?? held.size;
    const fresh = lessons.filter((lesson) => !held.has(key(lesson)));
    const repeats = lessons.filter(
      (lesson) => held.has(key(lesson)) && chance(world.seed, key(lesson), context) < SHARE_OF_REWORDED_REPEATS,
    );
    const contents = [
      ...fresh.map(({ topic, queue }) => `Tickets about ${topic} go to queue ${queue}.${advice}`),
      ...repeats.map(({ topic, queue }) => `Send each ticket about ${topic} to queue ${queue}.${advice}`),
    ];
    const limit = Number(/at most (\d+)/i.exec(prompt)?.[1] ?? Infinity);
    return {
      reasoning: PROSE,
      operations: contents
        .slice(0, limit)
        .map((content) => ({ type: "ADD", section: "strategies_and_insights", content })),
    };
  }

  return { "simulated-generator": generator, "simulated-reflector": reflector, "simulated-curator": curator };
}
