import { LitElement, type PropertyValues } from "lit";
import { property, state } from "lit/decorators.js";
import type { Hass } from "./types";

/** An element that is not drawn again for every change of state in the house. */
export class HassElement extends LitElement {
  @property({ attribute: false }) hass!: Hass;
  @state() private revision = 0;

  /** Returns the parts of `hass` on which the element's looks depend. */
  protected dependsOn(hass: Hass): unknown[] {
    return [hass.locale, hass.localize, hass.config, hass.user];
  }

  protected override shouldUpdate(changed: PropertyValues<this>): boolean {
    if ((this.hass as Hass | undefined) === undefined) return false;
    const old = changed.get("hass");
    if (!old || changed.size > 1) return true;
    const before = this.dependsOn(old);
    return this.dependsOn(this.hass).some((part, index) => part !== before[index]);
  }

  /** Draws the element again. A bare `requestUpdate` would be lost beside a change of `hass`. */
  redraw(): void {
    this.revision++;
  }

  protected fire(type: string, detail?: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}
