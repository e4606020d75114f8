// The toolkit is archived, so this is the only module that imports it.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodePanels,
  vsCodePanelTab,
  vsCodePanelView,
  vsCodeTextArea,
  vsCodeTextField,
} from "@vscode/webview-ui-toolkit";
import type { HTMLAttributes } from "preact";

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodePanels(),
  vsCodePanelTab(),
  vsCodePanelView(),
  vsCodeTextArea(),
  vsCodeTextField(),
);

type Control<Extra = object> = HTMLAttributes<HTMLElement> & Extra;
type Input = Control<{ value?: string; placeholder?: string; rows?: number; resize?: "vertical" }>;

declare module "preact" {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- JSX types can only be extended this way.
  namespace JSX {
    interface IntrinsicElements {
      "vscode-button": Control<{ appearance?: "primary" | "secondary" | "icon"; disabled?: boolean }>;
      "vscode-checkbox": Control<{ checked?: boolean }>;
      "vscode-dropdown": Input;
      "vscode-option": Control<{ value: string; selected?: boolean }>;
      "vscode-panels": Control<{ activeid: string }>;
      "vscode-panel-tab": Control;
      "vscode-panel-view": Control;
      "vscode-text-area": Input;
      "vscode-text-field": Input;
    }
  }
}

export const valueOf = (event: Event): string => (event.currentTarget as HTMLInputElement).value;
