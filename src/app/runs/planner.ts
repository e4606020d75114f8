import { planHarness } from "./kinds/harness";
import { planMining } from "./kinds/mine";
import type { Plan, RunRequest } from "./plan";
import type { Project } from "../project/project";
import { planPromotion } from "./kinds/promote";
import { planProof } from "./kinds/prove";
import { planConversations } from "./conversations/plan";
import { planEvaluation, planEvolution } from "./kinds/tasks";
import { planTeaching } from "./kinds/teach";
import { planTidying } from "./kinds/tidy";

const PLANNERS = {
  evolve: planEvolution,
  evaluate: planEvaluation,
  study: planConversations,
  teach: planTeaching,
  tidy: planTidying,
  prove: planProof,
  mine: planMining,
  harness: planHarness,
  promote: planPromotion,
};

export const planRun = (project: Project, request: RunRequest): Promise<Plan> =>
  PLANNERS[request.kind](project, request);
