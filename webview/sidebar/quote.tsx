import type { VNode } from "preact";
import { SPEAKER_NAMES } from "../../src/protocol/rule-wording";
import type { QuoteView } from "../../src/protocol/views";
import { send } from "../shared/host";
import { useTabIndex } from "../shared/parts";

export function Quote({ text, speaker, label, episode }: QuoteView): VNode {
  return (
    <button
      class="quote"
      tabIndex={useTabIndex()}
      title={`${label}. Open the excerpt.`}
      onClick={() => send({ type: "openExcerpt", episode, quote: text })}
    >
      <span class="muted">{SPEAKER_NAMES[speaker]}:</span> <q>{text}</q>
    </button>
  );
}
