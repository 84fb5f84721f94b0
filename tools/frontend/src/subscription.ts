import type { Connection, MessageBase } from "home-assistant-js-websocket";
import type { ReactiveController } from "lit";
import type { HassElement } from "./base";
import { DOMAIN } from "./types";

// While Home Assistant starts, it takes connections before it knows our commands.
const RETRY_MS = 5000;

/** A subscription that is open only while its element is on a visible page. */
export abstract class Subscription<Message> implements ReactiveController {
  failed = false;
  private drawn = false;
  private connection?: Connection;
  private open?: { topic: string; stop?: () => Promise<void>; retry?: number };

  constructor(protected readonly host: HassElement) {
    host.addController(this);
  }

  /** Names what is wanted. When that changes, the subscription is made anew. */
  protected abstract topic(): string | undefined;
  protected abstract request(): MessageBase;
  protected abstract receive(message: Message, first: boolean): void;

  hostConnected(): void {
    document.addEventListener("visibilitychange", this.follow);
    this.follow();
  }

  hostUpdated(): void {
    this.drawn = true;
    this.follow();
  }

  hostDisconnected(): void {
    document.removeEventListener("visibilitychange", this.follow);
    this.follow();
  }

  private readonly follow = (): void => {
    const shown = this.host.isConnected && this.drawn && !document.hidden;
    const topic = shown ? this.topic() : undefined;
    if (topic === this.open?.topic) return;
    this.close();
    if (topic !== undefined) void this.subscribe(topic);
  };

  private readonly restart = (): void => {
    this.close();
    this.follow();
  };

  /** The server forgets a subscription with its connection, and may give its id to another. */
  private readonly forget = (): void => {
    if (this.open) this.open.stop = undefined;
  };

  private close(): void {
    this.connection?.removeEventListener("disconnected", this.forget);
    this.connection?.removeEventListener("ready", this.restart);
    clearTimeout(this.open?.retry);
    this.open?.stop?.().catch(() => undefined);
    this.open = undefined;
  }

  private async subscribe(topic: string): Promise<void> {
    const open: NonNullable<typeof this.open> = (this.open = { topic });
    const connection = (this.connection = this.host.hass.connection);
    connection.addEventListener("disconnected", this.forget);
    connection.addEventListener("ready", this.restart);
    let first = true;
    const receive = (message: Message): void => {
      if (this.open !== open) return;
      this.receive(message, first);
      first = this.failed = false;
      this.host.redraw();
    };
    try {
      open.stop = await connection.subscribeMessage(receive, this.request(), {
        resubscribe: false,
      });
      if (this.open !== open) await open.stop();
    } catch {
      if (this.open !== open) return;
      open.retry = window.setTimeout(this.restart, RETRY_MS);
      this.failed = true;
      this.host.redraw();
    }
  }
}

interface ZonesMessage<Zone> {
  running: boolean;
  zones: Record<string, Zone | null>;
}

/** All zones in brief or, given a device, that zone in detail. */
export class ZoneFeed<Zone> extends Subscription<ZonesMessage<Zone>> {
  zones: Zone[] = [];
  private running?: boolean;
  private readonly byId = new Map<string, Zone>();

  constructor(
    host: HassElement,
    private readonly filter: () => { device_id?: string } | undefined = () => ({}),
  ) {
    super(host);
  }

  get status(): "loading" | "not_running" | "running" {
    if (this.failed || this.running === false) return "not_running";
    return this.running ? "running" : "loading";
  }

  protected topic(): string | undefined {
    const filter = this.filter();
    return filter && JSON.stringify(filter);
  }

  protected request(): MessageBase {
    return { type: `${DOMAIN}/subscribe`, ...this.filter() };
  }

  protected receive({ running, zones }: ZonesMessage<Zone>, first: boolean): void {
    if (first) this.byId.clear();
    for (const [id, zone] of Object.entries(zones)) {
      if (zone) this.byId.set(id, zone);
      else this.byId.delete(id);
    }
    this.running = running;
    this.zones = [...this.byId.values()];
  }
}
