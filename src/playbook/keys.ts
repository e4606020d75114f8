import { digest } from "../base/digest";
import type { Wording } from "./identity";

/** Names one wording of a rule. A rule's key is that of the first wording that the ledger met. */
export const bulletKey = ({ id, content }: Wording): string => `${id}/${digest(content)}`;

export const idInKey = (key: string): string => key.slice(0, key.indexOf("/"));

export const digestInKey = (key: string): string => key.slice(key.indexOf("/") + 1);
