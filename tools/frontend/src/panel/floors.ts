import { ATTENTION, type Floor, type ZoneSummary } from "../types";

export interface FloorGroup {
  floor: Floor | null;
  zones: ZoneSummary[];
}

/** Lower is more urgent. An unknown zone comes after those with a named trouble. */
function urgency(zone: ZoneSummary | undefined): number {
  const trouble = zone?.attention[0];
  if (trouble) return ATTENTION.indexOf(trouble);
  return ATTENTION.length + (zone?.occupied === null ? 0 : 1);
}

/** Returns the zones by floor. Zones and floors that need attention come first. */
export function byFloor(zones: ZoneSummary[], language: string): FloorGroup[] {
  const { compare } = new Intl.Collator(language, { numeric: true });
  const groups = new Map<string | undefined, FloorGroup>();
  for (const zone of zones.toSorted((a, b) => urgency(a) - urgency(b) || compare(a.name, b.name))) {
    const group = groups.get(zone.floor?.id) ?? { floor: zone.floor, zones: [] };
    groups.set(zone.floor?.id, group);
    group.zones.push(zone);
  }
  return [...groups.values()].sort(
    (a, b) =>
      urgency(a.zones[0]) - urgency(b.zones[0]) ||
      Number(!a.floor) - Number(!b.floor) ||
      (a.floor?.level ?? 0) - (b.floor?.level ?? 0) ||
      compare(a.floor?.name ?? "", b.floor?.name ?? ""),
  );
}
