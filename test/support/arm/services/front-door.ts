import type { Behaviour } from '../behaviour';
import { errorReply } from '../server';
import type { ArmStandIn } from '../stand-in';

export const FRONT_DOOR = 'Microsoft.Cdn/profiles';

/** A route needs a finished origin in its group: hashicorp/terraform-provider-azurerm#29350. */
export function frontDoor(arm: ArmStandIn): Behaviour[] {
  const isReady = ({ id }: { id: string }) => {
    const { provisioningState, enabledState } = arm.get(id)?.properties ?? {};
    return provisioningState === 'Succeeded' && enabledState === 'Enabled';
  };
  return [
    { type: `${FRONT_DOOR}/originGroups/origins` },
    {
      type: `${FRONT_DOOR}/afdEndpoints/routes`,
      refuse({ method, body }) {
        if (method !== 'PUT') return undefined;
        const group = body.properties?.originGroup as { id: string };
        if (arm.store.list(`${group.id}/origins`).some(isReady)) return undefined;
        const message =
          'Make sure that at least one enabled origin is created under the origin group.';
        return errorReply(400, 'BadRequest', message);
      },
    },
  ];
}
