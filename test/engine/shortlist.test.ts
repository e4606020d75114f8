import fc from "fast-check";
import { expect, test } from "vitest";
import { groupPairs, pairsByCosine } from "../../src/engine/tidy/shortlist";

const cosine = (a, b) =>
  a.reduce((sum, value, index) => sum + value * b[index], 0) / Math.hypot(...a) / Math.hypot(...b);

test("stopping early finds exactly the pairs that a full comparison does", async () => {
  const vector = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 37, maxLength: 37 });
  await fc.assert(
    fc.asyncProperty(fc.array(vector, { maxLength: 8 }), async (vectors) => {
      const threshold = 0.8123457;
      const expected = vectors.flatMap((first, a) =>
        vectors.slice(0, a).flatMap((second, b) => (cosine(first, second) >= threshold ? [`${a} ${b}`] : [])),
      );
      const found = await pairsByCosine(
        vectors.map((values) => Float32Array.from(values)),
        threshold,
      );
      expect(found.map(({ a, b }) => `${a} ${b}`).sort()).toEqual(expected.sort());
    }),
  );
});

test("a long chain of look-alikes is cut into small groups", () => {
  const groups = groupPairs(Array.from({ length: 24 }, (_, a) => ({ a, b: a + 1, similarity: 1 })));
  expect(groups.map(({ length }) => length)).toEqual([10, 10, 5]);
});
