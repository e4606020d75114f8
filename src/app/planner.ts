import { planHarness } from "./harness-plan";
import { planMining } from "./mining-plan";
import type { Plan, RunRequest } from "./plan";
import type { Project } from "./project";
import { planPromotion } from "./promote-plan";
import { planProof } from "./prove-plan";
import { planConversations } from "./runs/conversations/plan";
import { planEvaluation, planEvolution } from "./task-plan";
import { planTeaching } from "./teach-plan";
import { planTidying } from "./tidy-plan";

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
