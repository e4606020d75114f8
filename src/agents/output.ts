// Reading what a program printed.
import { parseJson } from "../base/json";
import { clip } from "../engine/roles/blocks";
import { redactSecrets } from "../secrets/redact";

export const jsonLines = (text: string): unknown[] => text.split("\n").flatMap((line) => parseJson(line) ?? []);

export const briefly = (text: string): string => clip(redactSecrets(text.trim()), 400);
