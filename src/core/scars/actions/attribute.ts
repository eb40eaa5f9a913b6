// A listing sees that a comment came or went, but not who did it. It assumes the user, and an agent's hook corrects that.
import type { Checkout } from "../../git/checkout";
import { isUnwritable } from "../../system/error";
import { changeRecords } from "../files/update-records";
import type { ScarRecord } from "../records";
import { reopenedRecord, type Scar } from "../scar";

export interface AgentActions {
  wrote(record: ScarRecord): boolean;
  closed(record: ScarRecord): boolean;
  /** Whether it may have resolved scars without looking at them. */
  resolvedUnnamed: boolean;
}

/** Confirms every open question of who did what. A scar that an agent closed before it was delivered opens again. */
export function attributeScars(checkout: Checkout, agent: AgentActions): Promise<ScarRecord[]> {
  return changeRecords(checkout, (stored) => {
    const isAgents = stored.author === "agent" || agent.wrote(stored);
    const record: ScarRecord = { ...stored, author: isAgents ? "agent" : undefined };
    if (record.resolvedBy !== "unconfirmed") {
      return record;
    }
    if (isAgents || !agent.closed(record)) {
      return { ...record, resolvedBy: undefined };
    }
    const isUnread = !record.isDelivered && (record.hasVanished ?? agent.resolvedUnnamed);
    return isUnread ? reopenedRecord(record) : { ...record, resolvedBy: "agent" };
  }).catch(unlessUnwritable);
}

/** From now on the agent may answer these scars by deleting their comments. */
export async function markDelivered(checkout: Checkout, scars: Scar[]): Promise<void> {
  const byId = new Map(scars.map((scar) => [scar.id, scar]));
  await changeRecords(checkout, (record) => {
    const scar = byId.get(record.id);
    return scar?.text === record.text ? { ...record, isDelivered: true, isErased: scar.isErased } : record;
  }).catch(unlessUnwritable);
}

/** On a full disk, scars are still delivered. */
function unlessUnwritable(error: unknown): ScarRecord[] {
  if (!isUnwritable(error)) {
    throw error;
  }
  return [];
}
