// The engine, and all that starts it or reads its journals. They are loaded together.
export { recordInterruptions } from "../runs/interrupted";
export { commitsToMine } from "../runs/kinds/mine";
export { connect, testConnection } from "../runs/models";
export { planWithinBudget } from "../runs/planner";
export { buildReport, callsOf } from "../runs/report";
export { startRun } from "../runs/start";
