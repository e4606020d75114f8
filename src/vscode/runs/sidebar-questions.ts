// A run's questions, as the sidebar asks them.
import { basename } from "node:path";
import * as vscode from "vscode";
import { codeListing, type OverBudget, type RunQuestions, type Sending } from "../../app";
import type { Edit } from "../../engine/harness/edits";
import { grouped, plural } from "../../protocol/format";
import type { Question } from "../../protocol/messages";
import { showText, showTextBeside } from "../editor/text-viewer";
import type { Dialogue } from "../views/questions";
import { shortPath } from "../workspace/paths";
import type { Session } from "../workspace/session";

const REDACTION = "What looks like a secret is removed first.";
const CANCEL = { choice: "cancel", label: "Cancel" };
/** More commands than this, or longer ones, are read in the editor. */
const FITS_SIDEBAR = { lines: 12, characters: 1000 };

/** No line break or hidden character can disguise the text. */
const undisguised = (text: string): string =>
  JSON.stringify(text)
    .slice(1, -1)
    .replaceAll('\\"', '"')
    .replace(/\p{Cf}/gu, "\uFFFD");

const budgetQuestion = ({ problem, largerBudget, canOnlyVote }: OverBudget): Question => ({
  title: "There is no room for another bullet.",
  detail: problem,
  buttons: [
    { choice: "tidy", label: "Tidy…" },
    ...(largerBudget ? [{ choice: "raise", label: `Raise Budget to ${grouped(largerBudget)}` }] : []),
    ...(canOnlyVote ? [{ choice: "votes-only", label: "Only Collect Votes" }] : []),
    CANCEL,
  ],
});

function describeSending({ sources, log }: Sending): string {
  if (!sources) return `${REDACTION} You are asked once for this workspace.`;
  return log === undefined
    ? `That is all that you typed in them, the instruction files of this workspace, and some of the agent's words, commands and errors. ${REDACTION}`
    : "That is all that your customers wrote, your feedback and instruction files, and some replies, tool calls and errors. Emails, phone numbers and secrets are removed first. Names and addresses are not.";
}

const sendingQuestion = (sending: Sending): Question => ({
  title: `Send ${sending.log === undefined ? sending.what : basename(sending.log)} to ${sending.destination}?`,
  detail: describeSending(sending),
  options: sending.sources?.map(({ agent, folder, conversations, isLeftOut }) => ({
    label: `${agent}, ${plural(conversations, "conversation")}`,
    description: shortPath(folder),
    isChecked: !isLeftOut,
  })),
  buttons: [{ choice: "send", label: "Send", needsOption: true }, { choice: "preview", label: "Preview" }, CANCEL],
});

const commandsQuestion = (commands: string[], isListed: boolean): Question => ({
  title: `Run ${plural(commands.length, "command")} from this workspace?`,
  detail: `They run as you, in copies of the workspace.${isListed ? "" : " They are listed in the editor."}`,
  lines: isListed ? commands : undefined,
  buttons: [{ choice: "run", label: "Run" }, ...(isListed ? [] : [{ choice: "show", label: "Show Commands" }]), CANCEL],
});

const PERFECT_DEV: Question = {
  title: "The file already gets every dev task right.",
  detail: "No version can score higher, so this run could not show that any proposal helps.",
  buttons: [
    { choice: "end", label: "End Run" },
    { choice: "learn", label: "Learn Anyway" },
  ],
  interrupts: true,
};

const codeQuestion = (edits: Edit[]): Question => ({
  title: "Run the code that the model wrote?",
  detail:
    "It is shown in the editor, and would run as you, in copies of the workspace. If you refuse, the run goes on without it.",
  lines: edits.map(({ component }) => undisguised(component)),
  // Approve is last, so that Tab and then Space or Enter only shows the code.
  buttons: [
    { choice: "show", label: "Show Code" },
    { choice: "refuse", label: "Refuse" },
    { choice: "approve", label: "Approve" },
  ],
  interrupts: true,
});

export function sidebarQuestions(dialogue: Dialogue, session: Session): RunQuestions {
  /** The choice "show" calls `show`, and leaves the question open. */
  async function choose(question: Question, show?: () => Promise<void>): Promise<string | undefined> {
    for (;;) {
      const choice = (await dialogue.ask(question))?.choice;
      if (choice === "show") await show?.();
      else {
        dialogue.withdraw();
        return choice;
      }
    }
  }

  return {
    async overBudget(question) {
      const choice = await choose(budgetQuestion(question));
      if (choice === "tidy") void vscode.commands.executeCommand("ace.tidy");
      if (choice !== "raise") return choice === "votes-only" ? choice : "cancel";
      const target = vscode.ConfigurationTarget.WorkspaceFolder;
      await session.configuration.update("tokenBudget", question.largerBudget, target);
      return choice;
    },
    // This question stays in view while the run is planned again, which for a long history takes seconds.
    async send(question) {
      const answer = await dialogue.ask(sendingQuestion(question));
      if (answer?.choice !== "send" && answer?.choice !== "preview") return { choice: "cancel" };
      const sources = question.sources?.map((source, index) => ({ ...source, isLeftOut: !answer.checked[index] }));
      return { choice: answer.choice, sources };
    },
    async runCommands(commands) {
      const lines = commands.map(undisguised);
      const listing = lines.join("\n");
      const fits = lines.length <= FITS_SIDEBAR.lines && listing.length < FITS_SIDEBAR.characters;
      const show = (): Promise<void> => showText("Commands", listing);
      if (!fits) await show();
      return (await choose(commandsQuestion(lines, fits), show)) === "run";
    },
    perfectDev: async () => (await choose(PERFECT_DEV)) === "learn",
    async runCode(edits) {
      const show = (preserveFocus = false): Promise<void> =>
        showTextBeside("Code to Approve", codeListing(edits), preserveFocus);
      await show(true);
      return (await choose(codeQuestion(edits), show)) === "approve";
    },
  };
}
