// The place where a page shows its latest answer. It drops work that is no longer wanted.
import { element } from "../../report/web/format.js";

const restTime = 60; // milliseconds for which a slider must rest before its run starts

export class Stage {
  /** @param {HTMLElement} root is aria-busy while work is under way */
  constructor(root) {
    this.root = root;
    this.request = new AbortController();
    this.view = new AbortController();
    this.message = element("span", "");
    this.message.role = "status";
    this.cancelButton = element("button", "cancel", "Cancel");
    this.cancelButton.addEventListener("click", () => this.cancel());
    this.result = element("div", "result");
    root.replaceChildren(element("div", "status", this.message, this.cancelButton), this.result);
    this.setBusy("");
  }

  /**
   * Starts work in place of what is under way, and shows its answers or the first refusal among them.
   * @param {(signal: AbortSignal) => Promise<any>[]} asking
   * @param {(answers: any[], result: HTMLElement, gone: AbortSignal) => void} show
   * @param {string} doing
   */
  async run(asking, show, doing = "Running…") {
    this.request.abort();
    this.request = new AbortController();
    const { signal } = this.request;
    this.setBusy(doing);
    await new Promise((resolve) => setTimeout(resolve, restTime));
    if (signal.aborted) return;
    const answers = await Promise.all(asking(signal));
    if (signal.aborted) return;
    const refusal = answers.find((answer) => "refused" in answer);
    if (refusal) return this.refuse(refusal.refused);
    this.settle();
    show(answers, this.result, this.view.signal);
  }

  /** Shows a message in place of a result. @param {string} reason */
  refuse(reason) {
    this.settle();
    const alert = element("p", "alert refusal", reason);
    alert.role = "alert";
    this.result.replaceChildren(alert);
  }

  cancel() {
    this.refuse("Cancelled.");
  }

  /** Ends the work and the view that there are. */
  settle() {
    this.request.abort();
    this.view.abort();
    this.view = new AbortController();
    this.setBusy("");
  }

  /** @param {string} doing is "" when nothing is under way */
  setBusy(doing) {
    this.root.ariaBusy = String(doing !== "");
    this.message.textContent = doing;
    this.cancelButton.hidden = !doing;
  }
}
