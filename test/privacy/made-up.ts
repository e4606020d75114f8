// Values are made when the tests run, so that no scanner takes these files for a leak.
import { createHash } from "node:crypto";

export const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
export const LETTERS = UPPER + UPPER.toLowerCase();
export const DIGITS = "0123456789";

let made = 0;

/** The same on every run. */
export function random(length: number, alphabet = LETTERS + DIGITS): string {
  const bytes = createHash("shake256", { outputLength: length }).update(String(made++)).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join("");
}

export const hex = (length: number): string => random(length, `${DIGITS}abcdef`);
export const uuid = (): string => [8, 4, 4, 4, 12].map(hex).join("-");
export const base64 = (text: string): string => Buffer.from(text).toString("base64");

export const PASSWORDS = {
  mixed: ["Tr0ub", "4dor"].join(""),
  signs: ["Sunshine", "Tiger"].join("!"),
  word: ["mar", "zipan"].join(""),
};

/** One case to a line, in which `⏎` stands for a line break and `´` for a backtick. */
export const cases = (list: string): string[] =>
  list
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("´", "`"));
