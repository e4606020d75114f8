// The less frequent uses of a playbook and its proposals. They are loaded together.
export { restoreVersion } from "../history/restore";
export { undo } from "../history/undo";
export { proposalDetails } from "../proposals/details";
export { acceptInto, nestedFiles, suggestPlace } from "../proposals/placement";
export { evidenceReport } from "../rules/evidence-report";
export { convertToBullets, exportText, importPlaybook } from "../sharing/exchange";
export { installMergeDriver } from "../sharing/merge-driver";
export { mergeConflicted, mergeVersions } from "../sharing/team";
