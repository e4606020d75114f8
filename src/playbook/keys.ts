import { digest } from "../base/digest";

/** Names a bullet by its id and its text, so that a vote can never land on another bullet's words. */
export const bulletKey = ({ id, content }: { id: string; content: string }): string => `${id}/${digest(content)}`;

export const idInKey = (key: string): string => key.slice(0, key.indexOf("/"));
