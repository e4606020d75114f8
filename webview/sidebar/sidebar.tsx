import "@vscode/codicons/dist/codicon.css";
import "../shared/base.css";
import "../shared/list.css";
import "./sidebar.css";
import "../shared/toolkit";
import { render, type VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { OpenQuestion, Update, WorkspaceView } from "../../src/protocol/messages";
import type { Browsing, LiveRun, ProposalDetails } from "../../src/protocol/views";
import { command, send, useKeptState } from "../shared/host";
import { Notices } from "./notices";
import { Empty, Icon, Link } from "../shared/parts";
import { ignoreRepeats } from "../shared/repeats";
import { PAGE, Playbook } from "./playbook";
import { Proposals } from "./proposals";
import { QuestionPanel } from "./question";
import { Rejections } from "./rejections";
import { LastRunPanel, RunningPanel } from "./run";
import { Tabs, type Tab } from "./tabs";

function Sidebar(): VNode | null {
  const [workspace, setWorkspace] = useState<WorkspaceView>();
  const [run, setRun] = useState<LiveRun | null>(null);
  const [question, setQuestion] = useState<OpenQuestion | null>(null);
  const [details, setDetails] = useState<ProposalDetails>();
  const [activeTab, setActiveTab] = useKeptState("tab", "proposals");

  const [browsing, setBrowsing] = useKeptState<Browsing>("browsing", { query: "", limit: PAGE });

  useLayoutEffect(() => {
    addEventListener("message", ({ data }: MessageEvent<Update>) => {
      if (data.type === "workspace") setWorkspace(data.workspace);
      else if (data.type === "run") setRun(data.run);
      else if (data.type === "question") setQuestion(data.question);
      else if (data.type === "details") setDetails(data.details);
      else if (data.type === "showProposals") setActiveTab("proposals");
    });
  }, []);
  useLayoutEffect(() => send({ type: "browse", ...browsing }), [browsing]);

  // Read by the benchmark.
  useEffect(() => void (workspace && performance.mark("painted")), [Boolean(workspace)]);

  // A question from a run goes above the lists, so that what the user is typing there is not lost.
  if (question && !(question.interrupts && workspace?.state === "ready"))
    return (
      <main>
        {run && <RunningPanel run={run} />}
        <QuestionPanel {...question} />
      </main>
    );
  if (!workspace) return null;
  if (workspace.state === "no-folder") return <Empty>Open a folder to work on its CLAUDE.md or system.md.</Empty>;
  if (workspace.state === "error")
    return (
      <Empty action={{ label: "Choose Instruction File", onClick: command("switchFile") }}>
        {workspace.message} {workspace.isUnexpected && <Link label="Show Log" onClick={command("showLog")} />}
      </Empty>
    );
  if (workspace.state === "no-file") {
    return run ? (
      <RunningPanel run={run} />
    ) : (
      <>
        <Empty action={{ label: "Evolve", onClick: command("evolve") }}>
          This folder has no CLAUDE.md, AGENTS.md or system.md. Evolve proposes rules from your agent conversations, and
          creates the file when you accept one.
        </Empty>
        <Empty>
          You can also <Link label="start with an empty file" onClick={command("createFile")} />.
        </Empty>
      </>
    );
  }

  const { review, lastRun, trusted } = workspace;
  const tabs: Tab[] = [
    {
      id: "proposals",
      title: "Proposals",
      icon: "lightbulb",
      count: review.proposals.length + review.upkeep.length + review.harness.length,
      content: <Proposals review={review} details={details} isRunning={run !== null} />,
    },
    {
      id: "playbook",
      title: "Playbook",
      icon: "book",
      count: review.bulletCount,
      content: <Playbook review={review} browsing={browsing} onBrowse={setBrowsing} />,
    },
    {
      id: "rejections",
      title: "Rejections",
      icon: "archive",
      count: 0,
      content: <Rejections rejections={review.rejections} />,
    },
  ];

  return (
    <main>
      <button class="file" title="Switch the instruction file" onClick={command("switchFile")}>
        <Icon name="markdown" />
        <span class="one-line">{review.file}</span>
        {review.isPlanned && <span class="muted one-line">not created yet</span>}
        <Icon name="chevron-down" />
      </button>
      {run ? (
        <RunningPanel run={run} />
      ) : (
        lastRun && (
          <LastRunPanel
            run={lastRun}
            ignored={review.ignored.filter(({ runs }) => runs.includes(lastRun.id)).length}
            onShowIgnored={() => setActiveTab("playbook")}
          />
        )
      )}
      {question && <QuestionPanel {...question} />}
      <Notices review={review} trusted={trusted} />
      <Tabs tabs={tabs} active={activeTab} onSwitch={setActiveTab} />
    </main>
  );
}

ignoreRepeats();
render(<Sidebar />, document.body);
