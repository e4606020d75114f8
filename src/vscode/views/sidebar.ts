// The extension's side of the sidebar: it sends state and hands intents on.
import * as vscode from "vscode";
import { lastRun, reviewView } from "../../app";
import { messageOf } from "../../base/errors";
import { plural } from "../../protocol/format";
import { Intent, type Decision, type Update, type WorkspaceView } from "../../protocol/messages";
import type { Browsing } from "../../protocol/views";
import { reportError } from "../commands/guards";
import { carryOut } from "./intents";
import { loadPage } from "./page";
import type { Questions } from "./questions";
import type { Runner } from "../runs/runner";
import { withoutSecrets } from "../workspace/log";
import { pendingCount } from "../workspace/session";
import type { Sessions } from "../workspace/sessions";

export class Sidebar implements vscode.WebviewViewProvider, vscode.Disposable {
  private view?: vscode.WebviewView;
  private browsing: Browsing = { query: "", limit: 0 };
  private readonly disposables: vscode.Disposable[];

  constructor(
    private readonly extensionUri: vscode.Uri,
    private readonly sessions: Sessions,
    private readonly runner: Runner,
    private readonly questions: Questions,
  ) {
    this.disposables = [
      vscode.window.registerWebviewViewProvider("ace.sidebar", this),
      sessions.onDidChange(() => this.sendWorkspace()),
      runner.onDidChange(() => this.sendRun()),
      questions.onDidChange(() => this.sendQuestion()),
      runner.onDidStart(() => this.send({ type: "showProposals" })),
    ];
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    loadPage(view.webview, this.extensionUri, "sidebar", (message) => this.receive(Intent.parse(message)));
    // The page's first request can arrive before the view counts as visible.
    view.onDidChangeVisibility(() => this.sendAll());
    view.onDidDispose(() => (this.view = undefined));
  }

  private async receive(intent: Intent): Promise<void> {
    if (intent.type === "browse") {
      this.browsing = intent;
      return this.sendAll();
    }
    if (intent.type === "answer") return this.questions.answer(intent.id, intent);
    if (intent.type === "decide") return this.decide(intent);
    const reply = await carryOut(intent, this.sessions);
    if (reply) this.send(reply);
  }

  /** The answer follows the state that the decision led to, so the page never sees a decided row as open again. */
  private async decide({ id, decision, hasForm }: Extract<Intent, { type: "decide" }>): Promise<void> {
    try {
      await carryOut(decision, this.sessions);
      this.send({ type: "decided", id });
    } catch (error) {
      this.send({ type: "decided", id, refusal: withoutSecrets(messageOf(error)) });
      reportError(`In the sidebar, ${decision.type}`, error, hasForm && this.showsRowOf(decision));
    }
  }

  /** A form leaves with its row. */
  private showsRowOf(decision: Decision): boolean {
    const workspace = this.workspaceView();
    if (!this.view?.visible || workspace.state !== "ready" || !("key" in decision)) return false;
    const { proposals, upkeep, harness } = workspace.review;
    return [...proposals, ...upkeep, ...harness].some(({ key }) => key === decision.key);
  }

  private send(update: Update): void {
    if (this.view?.visible) void this.view.webview.postMessage(update);
  }

  private sendAll(): void {
    this.sendRun();
    this.sendQuestion();
    this.sendWorkspace();
  }

  private sendQuestion(): void {
    this.send({ type: "question", question: this.questions.open ?? null });
  }

  private sendRun(): void {
    this.send({ type: "run", run: this.runner.live ?? null });
  }

  private sendWorkspace(): void {
    if (!this.view) return;
    const value = pendingCount(this.sessions.active?.current);
    this.view.badge = { value, tooltip: `${plural(value, "proposal")} to review` };
    if (this.view.visible) this.send({ type: "workspace", workspace: this.workspaceView() });
  }

  private workspaceView(): WorkspaceView {
    const session = this.sessions.active;
    if (!session) return { state: "no-folder" };
    if (session.current.state !== "ready") return session.current;
    const review = reviewView(session.current, {
      tokenBudget: session.tokenBudget,
      browsing: this.browsing,
    });
    if (this.sessions.all.length > 1) review.file = `${session.folder.name}/${review.file}`;
    return { state: "ready", review, lastRun: lastRun(session.current), trusted: vscode.workspace.isTrusted };
  }

  dispose(): void {
    for (const disposable of this.disposables) disposable.dispose();
  }
}
