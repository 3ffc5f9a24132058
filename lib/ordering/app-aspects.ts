import { type Aspects, type IAspect, TerraformStack } from 'cdktf';
import { loadedAspects } from './framework';

const handedDown = new WeakSet<IAspect>();
const adapted = new WeakSet<typeof Aspects>();

/**
 * Has an Aspect visit every stack if it is added to the app. CDKTF starts its visits at the stacks
 * and offers no hook before them, so the Aspect is handed down when a stack's own are looked up.
 */
export function handDownFromApp(aspect: IAspect): void {
  handedDown.add(aspect);
  // In another framework's app too, or the Aspect would never get the visit in which it refuses.
  for (const aspects of loadedAspects()) adapt(aspects);
}

function adapt(aspects: typeof Aspects): void {
  if (adapted.has(aspects)) return;
  adapted.add(aspects);
  const aspectsOf = aspects.of.bind(aspects);
  aspects.of = (scope) => {
    const own = aspectsOf(scope);
    if (!TerraformStack.isStack(scope)) return own;
    const inherited = scope.node.scopes.slice(0, -1).flatMap((outer) => aspectsOf(outer).all);
    for (const each of inherited)
      if (handedDown.has(each) && !own.all.includes(each)) own.add(each);
    return own;
  };
}
