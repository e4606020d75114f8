import type { VNode } from "preact";
import { plural } from "../../src/protocol/format";
import type { ReviewView } from "../../src/protocol/views";
import { command, send } from "../shared/host";
import { Link, Notice } from "../shared/parts";

export function Notices({ review, trusted }: { review: ReviewView; trusted: boolean }): VNode {
  const { file, problems, unsavedEdits, unsavedVotes } = review;
  const [problem] = problems;
  return (
    <div class="notices">
      {!trusted && <Notice icon="info">This workspace is not trusted, so ACE only shows the playbook.</Notice>}
      {problem && (
        <Notice icon="warning">
          <Link label={`Line ${problem.line + 1}`} onClick={() => send({ type: "reveal", line: problem.line })} />:{" "}
          {problem.message}
          {problems.length > 1 && ` And ${problems.length - 1} more.`}
        </Notice>
      )}
      {unsavedEdits && <Notice icon="warning">{file} is not saved. Agents see its changes only once it is.</Notice>}
      {unsavedVotes > 0 && (
        <Notice icon="info">
          {plural(unsavedVotes, "new vote")}. <Link label="Save Counts" onClick={command("saveCounts")} />
        </Notice>
      )}
    </div>
  );
}
