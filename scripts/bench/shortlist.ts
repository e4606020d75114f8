// How well each shortlist finds the pairs that belong in front of the model. The pairs are model-labelled.
// ACE_EMBEDDINGS_URL and ACE_EMBEDDING_MODELS (comma-separated) add embedding models. ACE_APPWORLD_PLAYBOOK, the path of
// ace-agent/ace-appworld's appworld_online_trained_playbook.txt, adds the pairs drawn from it.
import { readFileSync } from "node:fs";
import { pairsByCosine, pairsByWords, WORD_OVERLAP_THRESHOLD, type Pair } from "../../src/engine/tidy/shortlist";
import { createEmbedder } from "../../src/models/openai";
import { parsePlaybook } from "../../src/playbook/parse";
import appworldPairs from "./data/appworld-pairs.json";
import writtenPairs from "./data/written-pairs.json";
import { round, type Row } from "./support";

interface Corpus {
  name: string;
  texts: string[];
  pairs: { a: string; b: string; label: string }[];
}

function corpora(): Corpus[] {
  const written = ["en", "zh"].map((name): Corpus => {
    const pairs = writtenPairs.filter(({ language }) => language === name);
    return { name, pairs, texts: pairs.flatMap(({ a, b }) => [a, b]) };
  });
  const path = process.env.ACE_APPWORLD_PLAYBOOK;
  if (!path) return written;
  const byId = new Map(parsePlaybook(readFileSync(path, "utf8")).bullets.map(({ id, content }) => [id, content]));
  const pairs = appworldPairs.map(({ a, b, label }) => ({ a: byId.get(a)!, b: byId.get(b)!, label }));
  return [{ name: "AppWorld", pairs, texts: [...new Set(byId.values())] }, ...written];
}

function grade({ texts, pairs }: Corpus, found: Pair[]): string {
  const listed = new Set(found.flatMap(({ a, b }) => [texts[a]! + texts[b], texts[b]! + texts[a]]));
  const isWanted = ({ label }: { label: string }): boolean => label !== "different";
  const chosen = pairs.filter(({ a, b }) => listed.has(a + b));
  const right = chosen.filter(isWanted).length;
  return `${chosen.length > 0 ? round(right / chosen.length, 2) : "-"} / ${round(right / pairs.filter(isWanted).length, 2)}`;
}

export async function shortlist(): Promise<Row[]> {
  const { ACE_EMBEDDINGS_URL: baseUrl, ACE_EMBEDDING_MODELS: models = "" } = process.env;
  const rows = new Map<string, Row>();
  for (const corpus of corpora()) {
    const note = (method: string, found: Pair[]): unknown =>
      rows.set(method, { method, ...rows.get(method), [`${corpus.name} precision / recall`]: grade(corpus, found) });
    note(`word overlap ${WORD_OVERLAP_THRESHOLD}`, await pairsByWords(corpus.texts));
    for (const model of baseUrl ? models.split(",") : []) {
      const vectors = await createEmbedder({ baseUrl: baseUrl! }, model).vectors(
        corpus.texts,
        new AbortController().signal,
      );
      for (const threshold of [0.9, 0.8])
        note(`${model.split("/").at(-1)} ${threshold}`, await pairsByCosine(vectors, threshold));
    }
  }
  return [...rows.values()];
}
