import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

/** Shows the bundle `name` from dist/. Nothing else may load or run. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, name: string): void {
  const assets = vscode.Uri.joinPath(extensionUri, "dist");
  const nonce = randomUUID();
  const asset = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource} 'nonce-${nonce}'; font-src ${webview.cspSource}`;
  webview.options = { enableScripts: true, localResourceRoots: [assets] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta property="csp-nonce" content="${nonce}">
    <title>ACE Playbook</title>
    <link rel="stylesheet" href="${asset(`${name}.css`)}">
  </head>
  <body><script nonce="${nonce}" src="${asset(`${name}.js`)}"></script></body>
</html>`;
}
