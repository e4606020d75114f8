// What a user did to a playbook, as simply as it can be said. Each batch of votes has a size that is a power of two,
// so a count is a set of batches, and one that is lost, doubled or misplaced shows at once.
export const BATCHES = 10;
const PER_TAG = BATCHES / 2;

export const batch = (index) => ({ tag: index < PER_TAG ? "helpful" : "harmful", size: 2 ** (index % PER_TAG) });
export const countsOf = (batches) => ({ helpful: batches % 2 ** PER_TAG, harmful: batches >> PER_TAG });

const add = (map, rule, batches) => map.set(rule, (map.get(rule) ?? 0) | batches);

export class UserModel {
  rules = 0;
  proposed = new Set();
  rejected = new Set();
  /** By rule: the batches that were cast for it, and those that no file holds yet. */
  cast = new Map();
  waiting = new Map();
  batchesCast = 0;

  /** By rule, the batches that its counters hold. */
  file = new Map();
  /** By rule, the rule that Tidy merged it into. */
  heirs = new Map();
  /** The rules that left this branch's file, with their batches, and whether they are to stay out. */
  left = new Map();
  ownText = "# Own\n\nFirst line.\n";
  name = "CLAUDE.md";

  branch = "main";
  others = new Map();
  everInFile = new Set();
  /** The rules whose counts git's history cannot decide. They may have too few votes, and never too many. */
  undecided = new Set();
  hasMerged = false;

  constructor() {
    this.commit();
  }

  vote(rule) {
    const index = this.batchesCast++;
    for (const map of [this.cast, this.waiting, this.committed.waiting]) add(map, rule, 1 << index);
    return batch(index);
  }

  /** The rule whose line shows this one's votes. */
  holderOf(rule) {
    return this.file.has(rule) || !this.heirs.has(rule) ? rule : this.holderOf(this.heirs.get(rule));
  }

  shown(rule) {
    return [...this.waiting].reduce(
      (all, [voted, batches]) => (this.holderOf(voted) === rule ? all | batches : all),
      this.file.get(rule),
    );
  }

  /** Every write saves the votes that wait. */
  save() {
    for (const [rule, batches] of this.waiting) {
      if (!this.file.has(this.holderOf(rule))) continue;
      add(this.file, this.holderOf(rule), batches);
      this.waiting.delete(rule);
    }
  }

  enter(rule) {
    const heir = this.heirs.has(rule) && this.holderOf(rule);
    const known = this.left.get(rule)?.batches;
    if (this.everInFile.has(rule) && known === undefined) this.doubt(rule);
    // Git sees a rule that comes back as a new line, or as one that never left.
    if (this.everInFile.has(rule)) this.returned.add(rule);
    if (heir && this.file.has(heir)) this.file.set(heir, this.file.get(heir) & ~known);
    if (heir && (this.others.size > 0 || !this.file.has(this.heirs.get(rule)))) this.doubt(rule);
    this.file.set(rule, known ?? 0);
    for (const map of [this.left, this.heirs]) map.delete(rule);
    this.everInFile.add(rule);
  }
  returned = new Set();

  leave(rule, { staysOut = true, byHand = false } = {}) {
    // After a git merge, only the file knew the counts of a bullet that is deleted by hand.
    if (byHand) this.deletedByHand.add(rule);
    if (!staysOut) this.lookalikes.add(rule);
    if (byHand && this.lookalikes.has(rule)) staysOut = undefined;
    this.left.set(rule, { staysOut, batches: byHand && this.hasMerged ? undefined : this.file.get(rule) });
    if (byHand && this.file.get(rule) !== (this.committed.file.get(rule) ?? 0)) this.neverCommitted.add(rule);
    this.file.delete(rule);
    // A bullet that another branch has merged is still that merge's when it is deleted here.
    if (!byHand) this.heirs.delete(rule);
  }

  tidy(heir, member) {
    add(this.file, heir, this.file.get(member));
    this.leave(member);
    this.heirs.set(member, heir);
    this.relatives.push([heir, member]);
  }
  relatives = [];

  doubt(rule) {
    this.undecided.add(rule);
  }

  /** With the rules that Tidy has ever merged with one of them. */
  allUndecided() {
    const all = new Set(this.undecided);
    for (const rule of all)
      for (const pair of this.relatives) if (pair.includes(rule)) pair.forEach((one) => all.add(one));
    return all;
  }

  /** Git never sees the votes of a bullet that is deleted before they are committed. */
  neverCommitted = new Set();

  commit() {
    for (const rule of this.neverCommitted) this.doubt(rule);
    const { file, heirs, left, waiting, ownText, everInFile } = this;
    this.committed = structuredClone({ file, heirs, left, waiting, ownText, everInFile });
  }

  /** Deleting one of these by hand gives the very text of an undo that was reverted, or made on another branch. */
  lookalikes = new Set();

  deletedByHand = new Set();
  /** A merge can bring `ace:next` to the value that a reverted acceptance had set, which then looks like a deletion. */
  reverted = new Set();

  revert() {
    // A write that is reverted may have given the very text that another branch has committed.
    for (const rule of this.left.keys()) if (this.others.size > 0 && this.deletedByHand.has(rule)) this.doubt(rule);
    for (const rule of this.everInFile) if (!this.committed.everInFile.has(rule)) this.reverted.add(rule);
    Object.assign(this, structuredClone(this.committed));
  }

  checkOut(branch) {
    const { file, ownText, name } = this;
    this.others.set(this.branch, structuredClone({ file, ownText, name }));
    Object.assign(this, { branch, left: new Map() }, this.others.get(branch));
    this.others.delete(branch);
    this.commit();
  }

  /** Each of `rules` gets every vote that either side had for it, or for a rule that it has taken in. */
  merge(branch, rules) {
    const sides = [this.file, this.others.get(branch).file];
    this.file = new Map(rules.map((rule) => [rule, 0]));
    for (const [rule, batches] of sides.flatMap((side) => [...side])) {
      if (this.file.has(this.holderOf(rule))) add(this.file, this.holderOf(rule), batches);
      if (this.returned.has(rule)) this.doubt(rule);
    }
    for (const rule of this.reverted) this.everInFile.add(rule);
    Object.assign(this, { left: new Map(), hasMerged: true });
    this.commit();
  }
}
