import type { ReactiveController } from "lit";
import type { ReportSheet } from "./report-sheet";

const PAGE_STYLE = `
  @page { size: landscape; margin: 12mm; }
  html, body { height: auto !important; overflow: visible !important; background: #fff !important; }
  body > :not(occupancy-ml-report-sheet) { display: none !important; }
`;

/** Prints a copy of the report alone. In its place it would have the sidebar and a dark theme. */
export class Printing implements ReactiveController {
  private added: Element[] = [];

  constructor(private readonly sheet: () => ReportSheet | null) {}

  hostConnected(): void {
    addEventListener("beforeprint", this.prepare);
    addEventListener("afterprint", this.tidy);
  }

  hostDisconnected(): void {
    removeEventListener("beforeprint", this.prepare);
    removeEventListener("afterprint", this.tidy);
    this.tidy();
  }

  private readonly prepare = (): void => {
    this.tidy();
    const copy = this.sheet()?.paperCopy();
    if (!copy) return;
    const style = { media: "print", textContent: PAGE_STYLE };
    this.added = [Object.assign(document.createElement("style"), style), copy];
    document.body.append(...this.added);
  };

  private readonly tidy = (): void => {
    for (const element of this.added.splice(0)) element.remove();
  };
}
