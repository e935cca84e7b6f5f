// The place where a page shows its latest answer. It drops work that is no longer wanted.
import { element } from "../../report/web/format.js";
import { downloads, downloadStatus } from "./workers.js";

const restTime = 60; // milliseconds for which a slider must rest before its run starts

export class Stage {
  /** @param {HTMLElement} root is aria-busy while work is under way */
  constructor(root) {
    this.root = root;
    this.request = new AbortController();
    this.view = new AbortController();
    this.doing = "";
    this.runAgain = () => {};
    this.message = element("span", "");
    this.message.role = "status";
    this.cancelButton = element("button", "cancel", "Cancel");
    this.cancelButton.addEventListener("click", () => this.cancel());
    this.result = element("div", "result");
    root.replaceChildren(element("div", "status", this.message, this.cancelButton), this.result);
    this.setBusy("");
    downloads.addEventListener("progress", () => this.setBusy(this.doing));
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
    this.runAgain = () => void this.run(asking, show, doing);
    const { signal } = this.request;
    this.setBusy(doing);
    await new Promise((resolve) => setTimeout(resolve, restTime));
    if (signal.aborted) return;
    try {
      const answers = await Promise.all(asking(signal));
      if (signal.aborted) return;
      const refusal = answers.find((answer) => answer?.refused !== undefined);
      if (refusal) return this.refuse(refusal.refused);
      this.settle();
      show(answers, this.result, this.view.signal);
    } catch (error) {
      this.refuse(`The page has a bug, and cannot show this answer (${error}).`);
      reportError(error);
    }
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
    const again = element("button", "run-again", "Run it again");
    again.addEventListener("click", () => {
      this.runAgain();
      this.result.replaceChildren();
      this.cancelButton.focus();
    });
    this.result.append(again);
    again.focus({ preventScroll: true }); // the button that had the focus has gone
  }

  /** Ends the work, and takes away what was shown. */
  clear() {
    this.settle();
    this.result.replaceChildren();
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
    this.doing = doing;
    this.root.ariaBusy = String(doing !== "");
    const text = doing && (downloadStatus() || doing);
    if (text !== this.message.textContent) this.message.textContent = text; // a screen reader says each change
    this.cancelButton.hidden = !doing;
  }
}
