/** What an agent loads. It is plain data, since activation reads it; readers and launchers lie beside each profile. */
export interface AgentProfile {
  name: string;
  /** The instruction file that it is sure to read. */
  mainFile: string;
  /** Other places for the same. */
  otherFiles?: string[];
  /** One person's instructions for one workspace. */
  localFile?: string;
  /** It reads this in place of the `mainFile` beside it. */
  overrideFile?: string;
  /** It reads every Markdown file under this folder. */
  rulesFolder?: string;
  /** Other agents' files that it always reads too. */
  borrowedFiles?: string[];
  /** Another agent's file that it reads only where it finds none of its own. */
  fallbackFile?: string;
  /** `@path` in an instruction file pulls that file in. */
  hasImports?: boolean;
  /** Its folder in the user's home, which may hold a personal `mainFile`, and the variable that moves that folder. */
  home?: { folder: string; variable?: string };
  /** It reads no further. */
  maxFileBytes?: number;
  warnsFromChars?: number;
}
