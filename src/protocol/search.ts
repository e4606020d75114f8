/** A rule matches if each word of the query is in its id or its text. */
export function searchFor(query: string): (rule: { id?: string; content: string }) => boolean {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  return ({ id = "", content }) => terms.every((term) => id.includes(term) || content.toLowerCase().includes(term));
}
