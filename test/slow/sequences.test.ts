// Random sequences of all that a user does, against real git. SEQUENCES says how many.
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { history } from "../../src/app/history/history";
import { restoreVersion } from "../../src/app/history/restore";
import { undo } from "../../src/app/history/undo";
import { accept, reject, restore } from "../../src/app/proposals/decisions";
import { readReview, reviewView } from "../../src/app/proposals/views";
import { retire, saveCounts } from "../../src/app/rules/actions";
import { createLearningStore } from "../../src/app/runs/learning-store";
import { UserError } from "../../src/base/errors";
import { tidyProposal } from "../../src/engine/tidy/proposals";
import { ownText, parsePlaybook } from "../../src/playbook/parse";
import { formatId } from "../../src/playbook/syntax";
import { repository } from "../support/git";
import { propose } from "../support/playbooks";
import { BATCHES, countsOf, UserModel } from "../support/user-model";
import { openProject } from "../support/workspace";

const textOf = (rule) => `Check the *service* on port ${rule} before a release.`;
const ruleOf = ({ content }) => Number(/port (\d+)/.exec(content)?.[1]);
const rulesIn = (text) => parsePlaybook(text).bullets.map(ruleOf);
const sorted = (rules) => [...rules].sort((a, b) => a - b);
const nth = ([...items], pick) => items[pick % items.length];
const tally = { steps: 0, merges: 0, conflicts: 0, exactCounts: 0, boundedCounts: 0 };

/** For `.then`: a refusal in plain words changes nothing, which the next check confirms. */
function expectUserError(error) {
  if (!(error instanceof UserError)) throw error;
  return true;
}

function createWorld(model) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ace-sequence-")));
  const { git, commit } = repository(root);
  const path = () => join(root, model.name);
  const world = {
    root,
    git,
    acceptances: [],
    read: () => readFileSync(path(), "utf8"),
    write: (text) => writeFileSync(path(), text),
    commit: () => (git("add", "-A"), git("commit", "-m", "Change"), model.commit()),
    /** As a new process would, so nothing is remembered between steps. */
    async look() {
      world.project = await openProject(root);
      world.review = await readReview(world.project);
      world.view = reviewView(world.review);
    },
    bullet: (rule) => world.review.projectState.playbook.bullets.find((bullet) => ruleOf(bullet) === rule),
  };
  world.write(model.ownText);
  writeFileSync(join(root, ".gitattributes"), "*.md merge=ace\n");
  git("config", "merge.ace.driver", `"${process.execPath}" "${resolve("dist/cli.js")}" merge %O %A %B`);
  commit();
  return world;
}

async function check(model, world) {
  await world.look();
  const { bullets, proposals, rejections, problems } = world.view;
  expect([sorted(bullets.map(ruleOf)), problems]).toEqual([sorted(model.file.keys()), []]);
  expect(ownText(parsePlaybook(world.read())).trim()).toBe(model.ownText.trim());

  const undecided = model.allUndecided();
  const room = countsOf([...undecided].reduce((all, rule) => all | model.cast.get(rule), 0));
  for (const bullet of bullets) {
    const rule = ruleOf(bullet);
    tally[undecided.has(rule) ? "boundedCounts" : "exactCounts"]++;
    if (!undecided.has(rule)) expect(bullet, `rule ${rule}`).toMatchObject(countsOf(model.shown(rule)));
    else
      for (const tag of ["helpful", "harmful"])
        expect((room[tag] -= bullet[tag]), `room for ${rule}`).toBeGreaterThanOrEqual(0);
    const origin = world.review.projectState.ledger.proposals.get(
      world.review.projectState.rules.keyOf(world.bullet(rule)),
    );
    expect(origin?.evidence[0].source, `evidence of ${rule}`).toBe(
      model.proposed.has(rule) ? `task-${rule}` : undefined,
    );
  }

  const [pending, shelved] = [proposals, rejections.filter(({ key }) => !key.startsWith("merge"))].map((list) =>
    list.map(ruleOf),
  );
  for (const rule of model.proposed) {
    const places = [pending, shelved].map((list) => list.filter((other) => other === rule).length);
    if (model.file.has(rule)) expect(places[0], `rule ${rule} is pending too`).toBe(0);
    else if (model.rejected.has(rule) || (model.left.get(rule)?.staysOut && !model.heirs.has(rule)))
      expect([places[0], places[1] > 0], `rule ${rule} stays out`).toEqual([0, true]);
    else if (!model.everInFile.has(rule) || model.left.get(rule)?.staysOut === false)
      expect(places, `rule ${rule} is pending`).toEqual([1, 0]);
    else if (!model.heirs.has(rule)) expect(places[0] + places[1], `rule ${rule} is somewhere`).toBe(1);
  }
}

async function integrate(model, world, pick, verb) {
  const { git } = world;
  world.commit();
  const branch = nth(model.others.keys(), pick);
  const [ours, theirs] = [model.file, model.others.get(branch).file].map((file) => [...file.keys()]);
  const inHistory = (revision) => git("log", "-p", "-m", revision).stdout;
  const [ourPast, theirPast] = [inHistory("HEAD"), inHistory(branch)];
  const bases = git("merge-base", "--all", "HEAD", branch).stdout.trim().split("\n");
  const base = rulesIn(["CLAUDE.md", "AGENTS.md"].map((name) => git("show", `${bases[0]}:${name}`).stdout).join(""));
  const isRenamed = (name) => [model.name, model.others.get(branch).name].includes(name);
  const { status } = verb === "merge" ? git("merge", "--no-edit", branch) : git("rebase", branch);
  tally[status === 0 ? "merges" : "conflicts"]++;
  if (status !== 0) return void git(verb, "--abort");

  model.name = git("ls-files", "*.md").stdout.trim();
  expect(isRenamed(model.name)).toBe(true);
  const now = rulesIn(world.read());
  for (const rule of new Set([...ours, ...theirs, ...now])) {
    const sides = [ours, theirs].filter((side) => side.includes(rule)).length;
    const isNew = !(ours.includes(rule) ? theirPast : ourPast).includes(`port ${rule} `);
    if (model.returned.has(rule)) continue;
    if (sides === 2 || (sides === 1 && isNew)) expect(now).toContain(rule);
    else if (sides === 0 || (bases.length === 1 && base.includes(rule))) expect(now).not.toContain(rule);
  }
  const lines = ownText(parsePlaybook(world.read())).trim();
  expect(new Set(lines.split("\n"))).toEqual(
    new Set([model.ownText, model.others.get(branch).ownText].flatMap((text) => text.trim().split("\n"))),
  );
  model.ownText = `${lines}\n`;
  model.merge(branch, now);
}

const hasBullets = ({ file }) => file.size > 0;
const hasProposals = ({ proposed }) => proposed.size > 0;
const hasBranches = ({ others }) => others.size > 0;

/** Each is a weight, a condition and an action. */
const STEPS = {
  propose: [
    4,
    () => true,
    async (model, { project }) => {
      const rule = ++model.rules;
      const evidence = {
        source: `task-${rule}`,
        label: "",
        question: "",
        outcome: "",
        mistake: "",
        cause: "",
        approach: "",
        insight: "",
      };
      await propose(project, [{ content: textOf(rule), evidence: [evidence] }]);
      model.proposed.add(rule);
    },
  ],
  vote: [
    6,
    (model) => model.batchesCast < BATCHES,
    async (model, { project, view }, pick) => {
      const target = nth([...view.bullets, ...view.proposals], pick);
      if (!target) return;
      const store = createLearningStore(project);
      const draft = await store.draftPlaybook();
      const { key } = draft.pending.find((bullet) => ruleOf(bullet) === ruleOf(target)) ?? draft.find(target.id);
      const { tag, size } = model.vote(ruleOf(target));
      await store.vote(
        Array.from({ length: size }, (_, index) => ({ bullet: key, source: `${size}/${index}`, label: "", tag })),
      );
      if (pick % 3 > 0) await saveCounts(project).then(() => model.save());
    },
  ],
  accept: [
    5,
    hasProposals,
    async (model, world, pick) => {
      const proposal = nth(world.view.proposals, pick);
      if (!proposal) return;
      await accept(world.project, [{ proposal: proposal.key }]);
      model.enter(ruleOf(proposal));
      model.save();
      world.acceptances.push({ key: proposal.key, rule: ruleOf(proposal) });
    },
  ],
  reject: [
    1,
    hasProposals,
    async (model, { project, view }, pick) => {
      const proposal = nth(view.proposals, pick);
      if (!proposal) return;
      await reject(project, [proposal.key], "");
      model.rejected.add(ruleOf(proposal));
    },
  ],
  retire: [
    1,
    hasBullets,
    async (model, world, pick) => {
      const rule = nth(model.file.keys(), pick);
      await retire(world.project, world.bullet(rule).id);
      model.save();
      model.leave(rule);
    },
  ],
  tidy: [
    2,
    ({ file }) => file.size > 1,
    async (model, world, pick) => {
      const state = world.review.projectState;
      const pair = state.playbook.bullets.slice(pick % (state.playbook.bullets.length - 1)).slice(0, 2);
      const members = pair.map((bullet) => ({ ...bullet, key: state.rules.keyOf(bullet) }));
      const item = tidyProposal(
        "merge",
        members,
        "They say the same.",
        `${pair[0].content} Likewise ${ruleOf(pair[1])}.`,
      );
      await world.project.transact(({ append }) => append([{ type: "upkeep", items: [item] }]));
      await accept(world.project, [{ proposal: item.key }]);
      model.save();
      model.tidy(...pair.map(ruleOf));
    },
  ],
  restore: [
    2,
    () => true,
    async (model, { project, view }, pick) => {
      const rejection = nth(
        view.rejections.filter((item) => !model.file.has(ruleOf(item))),
        pick,
      );
      if (!rejection) return;
      const isRefused = await restore(project, rejection.key).then(() => false, expectUserError);
      if (isRefused) return;
      if (rejection.by !== "retired") return void model.rejected.delete(ruleOf(rejection));
      model.enter(ruleOf(rejection));
      model.save();
    },
  ],
  restoreVersion: [
    1,
    () => true,
    async (model, world, pick) => {
      const entry = nth(
        history(world.review.projectState).filter(({ version }) => version),
        pick,
      );
      if (!entry || !(await restoreVersion(world.project, entry.version))) return;
      const wanted = rulesIn(readFileSync(join(world.root, ".ace/state/versions", `${entry.version}.md`), "utf8"));
      model.save();
      for (const rule of wanted) if (!model.file.has(rule)) model.enter(rule);
      for (const rule of [...model.file.keys()]) if (!wanted.includes(rule)) model.leave(rule);
      model.save();
    },
  ],
  undo: [
    2,
    hasBullets,
    async (model, world, pick) => {
      const { key, rule } = nth(world.acceptances, pick) ?? {};
      if (!model.file.has(rule) || (await undo(world.project, key).then(() => false, expectUserError))) return;
      model.save();
      model.leave(rule, { staysOut: false });
    },
  ],
  revert: [2, () => true, (model, { git }) => (git("checkout", "--", "."), model.revert())],
  commit: [2, () => true, (_, world) => world.commit()],
  addByHand: [
    1,
    hasBullets,
    (model, world) => {
      const rule = ++model.rules;
      const line = `[${formatId("err", parsePlaybook(world.read()).nextNumber)}] ${textOf(rule)}`;
      world.write(world.read().replace("<!-- ace:next", `${line}\n\n$&`));
      model.enter(rule);
    },
  ],
  deleteByHand: [
    1,
    hasBullets,
    (model, world, pick) => {
      const rule = nth(model.file.keys(), pick);
      world.write(world.read().replace(new RegExp(`^.*port ${rule} .*\n`, "m"), ""));
      model.leave(rule, { byHand: true });
    },
  ],
  rewordByHand: [
    2,
    hasBullets,
    (model, world, pick) => {
      const [from, to] = nth(
        [
          ["Check the", "Always check the"],
          ["release", "relaese"],
          ["*service*", "_service_"],
        ],
        pick >> 2,
      );
      const line = new RegExp(`^.*port ${nth(model.file.keys(), pick)} .*$`, "m");
      world.write(world.read().replace(line, (text) => text.replace(from, to)));
    },
  ],
  editOwnText: [
    1,
    () => true,
    (model, world) => {
      const line = `Line ${++model.rules}.\n`;
      world.write(world.read().replace("First line.\n", `$&${line}`));
      model.ownText = model.ownText.replace("First line.\n", `$&${line}`);
    },
  ],
  rename: [
    1,
    ({ name }) => name === "CLAUDE.md",
    (model, world) => {
      world.commit();
      world.git("mv", "CLAUDE.md", (model.name = "AGENTS.md"));
      world.commit();
    },
  ],
  branch: [
    3,
    ({ others }) => others.size < 2,
    (model, world) => {
      world.commit();
      const name = `topic-${model.others.size}`;
      world.git("checkout", "-b", name);
      model.checkOut(name);
    },
  ],
  checkOut: [
    4,
    hasBranches,
    (model, world, pick) => {
      world.commit();
      const name = nth(model.others.keys(), pick);
      world.git("checkout", name);
      model.checkOut(name);
    },
  ],
  merge: [2, hasBranches, (model, world, pick) => integrate(model, world, pick, "merge")],
  rebase: [2, hasBranches, (model, world, pick) => integrate(model, world, pick, "rebase")],
};

const commands = Object.entries(STEPS).flatMap(([name, [weight, isPossible, act]]) =>
  Array(weight).fill(
    fc.nat(23).map((pick) => ({
      check: isPossible,
      async run(model, world) {
        await act(model, world, pick);
        await check(model, world);
        tally.steps++;
      },
      toString: () => `${name}(${pick})`,
    })),
  ),
);

test("no rule or vote is lost, doubled or misplaced, and the user's text is intact", { timeout: 0 }, async () => {
  const play = async (sequence) => {
    const model = new UserModel();
    const world = createWorld(model);
    try {
      // Branches can only disagree about rules that they share.
      await world.look();
      for (const name of ["propose", "accept", "propose", "accept", "propose"]) {
        await STEPS[name][2](model, world, 0);
        await world.look();
      }
      await fc.asyncModelRun(() => ({ model, real: world }), sequence);
    } finally {
      rmSync(world.root, { recursive: true, force: true });
    }
  };
  const numRuns = Number(process.env.SEQUENCES ?? 40);
  await fc.assert(fc.asyncProperty(fc.commands(commands, { maxCommands: 45, size: "max" }), play), { numRuns });
  console.info(tally);
  expect(tally.merges).toBeGreaterThan(0);
});
