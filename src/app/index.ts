// All that the editor and the command line may use of `app`. A use case takes a `Project`, and says what the user can put
// right by throwing a `UserError`. A write that needs their word throws `NeedsConsent`, and takes `force` once it is given.

/** Activation loads only what draws and decides. Everything else is loaded by its first call. */
function onDemand<Module, Args extends unknown[], Result>(
  load: () => Promise<Module>,
  pick: (module: Module) => (...args: Args) => Result,
): (...args: Args) => Promise<Awaited<Result>> {
  return async (...args): Promise<Awaited<Result>> => await pick(await load())(...args);
}

const reviewing = (): Promise<typeof import("./on-demand/reviewing")> => import("./on-demand/reviewing");
const running = (): Promise<typeof import("./on-demand/running")> => import("./on-demand/running");
const finding = (): Promise<typeof import("./on-demand/finding")> => import("./on-demand/finding");

// Opening a project: one instruction file and its state.
export { isLocalFile } from "./project/also-loaded";
export { noteFileChange } from "./project/commit";
export { diskDocuments, type Documents } from "./project/documents";
export { NeedsConsent } from "./project/guards";
export {
  findInstructionFile,
  isUsualName,
  listFilesToSwitchTo,
  nameIn,
  PERSONAL_FILE,
  plannedFile,
} from "./project/instruction-file";
export { isTrackedByGit } from "./project/personal-file";
export { adoptPlanned, NEW_FILE_NAMES, plannedProjects, type NewFileName } from "./project/planned-files";
export { Project } from "./project/project";
export { countsOf, nextNumber, type ProjectState } from "./project/state";
export { componentPaths, layoutOf } from "./harness/files";

// Proposals of every kind.
export { accept, reject, restore, type Acceptance } from "./proposals/decisions";
export { findPending } from "./proposals/new-bullets";
export type { Placed } from "./proposals/placement";
export { readReview, reviewView, type Review } from "./proposals/views";
export const proposalDetails = onDemand(reviewing, ({ proposalDetails }) => proposalDetails);
export const acceptInto = onDemand(reviewing, ({ acceptInto }) => acceptInto);
export const nestedFiles = onDemand(reviewing, ({ nestedFiles }) => nestedFiles);
export const suggestPlace = onDemand(reviewing, ({ suggestPlace }) => suggestPlace);

// The rules in the file.
export { castVote, findBullet, fixDuplicateIds, retire, saveCounts } from "./rules/actions";
export { describeBullet, type BulletFacts } from "./rules/bullet-facts";
export { checkFile, sizeFindings, staleFindings, type Finding } from "./rules/check";
export { PLAYBOOK, verdictsOf } from "./rules/verdicts";
export { ignoredRules } from "./rules/violations";
export const evidenceReport = onDemand(reviewing, ({ evidenceReport }) => evidenceReport);

// What has happened, and going back.
export { history, type HistoryEntry } from "./history/history";
export { fileAtVersion } from "./history/versions";
export const restoreVersion = onDemand(reviewing, ({ restoreVersion }) => restoreVersion);
export const undo = onDemand(reviewing, ({ undo }) => undo);

// Sharing: import, export and git merges.
export const convertToBullets = onDemand(reviewing, ({ convertToBullets }) => convertToBullets);
export const exportText = onDemand(reviewing, ({ exportText }) => exportText);
export const importPlaybook = onDemand(reviewing, ({ importPlaybook }) => importPlaybook);
export const installMergeDriver = onDemand(reviewing, ({ installMergeDriver }) => installMergeDriver);
export const mergeConflicted = onDemand(reviewing, ({ mergeConflicted }) => mergeConflicted);
export const mergeVersions = onDemand(reviewing, ({ mergeVersions }) => mergeVersions);

// Runs. `startRun` carries out any kind, and asks its questions through a `FrontEnd`.
export { codeListing } from "./harness/listing";
export type { Consents, FrontEnd, OverBudget, RunControls, RunQuestions, Sending } from "./runs/front-end";
export type { Connection, Provider } from "./runs/models";
export type { Purpose } from "./runs/new-file";
export { describeRun, lacksEnd, lastRun, requestToResume, unfinishedRuns } from "./runs/past-runs";
export type { Plan, RunRequest } from "./runs/plan";
export type { Prices } from "./runs/report";
export type { RunEnd } from "./runs/run";
export { RUN_KINDS } from "./runs/run-kinds";
export const startRun = onDemand(running, ({ startRun }) => startRun);
export const planWithinBudget = onDemand(running, ({ planWithinBudget }) => planWithinBudget);
export const commitsToMine = onDemand(running, ({ commitsToMine }) => commitsToMine);
export const connect = onDemand(running, ({ connect }) => connect);
export const testConnection = onDemand(running, ({ testConnection }) => testConnection);
export const buildReport = onDemand(running, ({ buildReport }) => buildReport);
export const callsOf = onDemand(running, ({ callsOf }) => callsOf);
export const recordInterruptions = onDemand(running, ({ recordInterruptions }) => recordInterruptions);

// Conversations, with no model call.
export type { Selection, Source } from "./runs/conversations/find";
export type { Overview } from "./runs/conversations/overview";
export const conversationOverview = onDemand(finding, ({ conversationOverview }) => conversationOverview);
export const unreadConversations = onDemand(finding, ({ unreadConversations }) => unreadConversations);
export const findChatLogs = onDemand(finding, ({ findChatLogs }) => findChatLogs);
export const leaveOut = onDemand(finding, ({ leaveOut }) => leaveOut);
export const fileToPlan = onDemand(finding, ({ fileToPlan }) => fileToPlan);
