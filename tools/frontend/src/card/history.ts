import type { MessageBase } from "home-assistant-js-websocket";
import type { HassElement } from "../base";
import { DAY_MS } from "../format";
import { Subscription } from "../subscription";

/** A state, from a time in milliseconds until the next change. */
export interface Change {
  at: number;
  state: string;
}

export interface Period {
  start: number;
  end: number;
}

export type Span = Period & { kind: string };

interface HistoryMessage {
  states: Record<string, { s: string; lu: number }[]>;
}

/** The last day of some entities, from the recorder, kept up to date. */
export class History extends Subscription<HistoryMessage> {
  private readonly changes = new Map<string, Change[]>();

  constructor(
    host: HassElement,
    private readonly entityIds: () => string[],
  ) {
    super(host);
  }

  of(entityId: string | undefined): Change[] {
    return this.changes.get(entityId ?? "") ?? [];
  }

  protected topic(): string | undefined {
    return this.entityIds().join() || undefined;
  }

  protected request(): MessageBase {
    return {
      type: "history/stream",
      entity_ids: this.entityIds(),
      start_time: new Date(Date.now() - DAY_MS).toISOString(),
      minimal_response: true,
      no_attributes: true,
    };
  }

  protected receive({ states }: HistoryMessage, first: boolean): void {
    if (first) this.changes.clear();
    const oldest = Date.now() - DAY_MS;
    for (const [entityId, rows] of Object.entries(states)) {
      const all = this.of(entityId).concat(rows.map(({ s, lu }) => ({ at: lu * 1000, state: s })));
      // A wall panel shows the card for months.
      const expired = all.findIndex((_, index) => (all[index + 1]?.at ?? Infinity) > oldest);
      this.changes.set(entityId, all.slice(expired));
    }
  }
}

/** Returns the stretches of a period to which `kindOf` gives a kind, from the states of some series. */
export function spans(
  series: Change[][],
  period: Period,
  kindOf: (states: (string | undefined)[]) => string | undefined,
): Span[] {
  const changes = series
    .flatMap((one, index) => one.map((change) => ({ ...change, index })))
    .sort((a, b) => a.at - b.at);
  const states: (string | undefined)[] = [];
  const found: Span[] = [];
  changes.forEach(({ at, state, index }, position) => {
    states[index] = state;
    const kind = kindOf(states);
    const start = Math.max(at, period.start);
    const end = Math.min(changes[position + 1]?.at ?? Infinity, period.end);
    if (!kind || end <= start) return;
    const last = found.at(-1);
    if (last?.kind === kind && last.end === start) last.end = end;
    else found.push({ start, end, kind });
  });
  return found;
}

/** Returns a series at even steps over a period, with NaN where it has no number. */
export function sample(series: Change[], { start, end }: Period, steps: number): number[] {
  let next = 0;
  return Array.from({ length: steps + 1 }, (_, step) => {
    while ((series[next]?.at ?? Infinity) <= start + ((end - start) * step) / steps) next++;
    return parseFloat(series[next - 1]?.state ?? "");
  });
}
