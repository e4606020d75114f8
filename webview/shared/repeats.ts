// One gesture is one action. By the time that a click or a key repeats, another row or button may lie under it.

const isButton = ({ target }: Event): boolean =>
  target instanceof Element && target.closest("button, vscode-button") !== null;

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

export function ignoreRepeats(): void {
  let beganOnButton = false;
  function onMouseDown(event: MouseEvent): void {
    if (event.detail <= 1) beganOnButton = isButton(event);
    // It would move the focus. Elsewhere it selects a word, as it should.
    else if (beganOnButton) swallow(event);
  }
  addEventListener("mousedown", onMouseDown, true);
  addEventListener("click", (event) => event.detail > 1 && swallow(event), true);
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && swallow(event), true);
}
