import { createLearningStore } from "../../src/app/runs/learning-store";
import { admit } from "../../src/engine/curation/admission";

export const region = (...lines) => ["<!-- ace:playbook -->", ...lines, "<!-- /ace:playbook -->", ""].join("\n");

export const jsonl = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** Built in parts, so that no scanner takes it for a real one. */
export const FAKE_KEY = ["sk", "proj", "Ab3dEf6hIj9lMn2pQr5tUv8xYz1bCd4fGh7jKl0n"].join("-");

let submissions = 0;

/** Submits operations as one Curator reply. A string is an ADD. */
export function propose(project, operations, limits = {}) {
  const reply = operations.map((operation) => ({
    type: "ADD",
    section: "common mistakes to avoid",
    evidence: [],
    ...(typeof operation === "string" ? { content: operation } : operation),
  }));
  return createLearningStore(project, "test").submit(`${process.pid}-${submissions++}`, (draftPlaybook, nextNumber) =>
    admit([reply], draftPlaybook, { tokenBudget: 80_000, editBudget: 100, nextNumber, ...limits }),
  );
}
