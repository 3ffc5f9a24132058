import { Aspects, type IAspect, TerraformStack } from 'cdktf';

const handedDown = new WeakSet<IAspect>();
let isInstalled = false;

/**
 * Has an Aspect visit every stack if it is added to the app. CDKTF starts its visits at the stacks
 * and offers no hook before them, so the Aspect is handed down when a stack's own are looked up.
 */
export function handDownFromApp(aspect: IAspect): void {
  handedDown.add(aspect);
  if (isInstalled) return;
  isInstalled = true;
  const aspectsOf = Aspects.of.bind(Aspects);
  Aspects.of = (scope) => {
    const own = aspectsOf(scope);
    if (!TerraformStack.isStack(scope)) return own;
    const inherited = scope.node.scopes.slice(0, -1).flatMap((outer) => aspectsOf(outer).all);
    for (const each of inherited)
      if (handedDown.has(each) && !own.all.includes(each)) own.add(each);
    return own;
  };
}
