/* eslint-disable @typescript-eslint/no-require-imports -- constructors cannot await import() */
import type * as clientConfig from '@cdktf/provider-azurerm/lib/data-azurerm-client-config';
import type * as extension from '@cdktf/provider-azurerm/lib/kubernetes-cluster-extension';
import type * as nodePool from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import type * as flux from '@cdktf/provider-azurerm/lib/kubernetes-flux-configuration';
import type * as endpoint from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import type { IConstruct } from 'constructs';

const BINDINGS = '@cdktf/provider-azurerm';

type Bindings = typeof clientConfig &
  typeof extension &
  typeof nodePool &
  typeof flux &
  typeof endpoint;

let loaded: Bindings | undefined;

/** The bindings are an optional peer of 250 MB, so only a construct that needs them loads them. */
export function azurerm(user: IConstruct): Bindings {
  // A bundler follows literal paths, and tolerates a missing one only directly inside `try`.
  try {
    return (loaded ??= {
      ...require('@cdktf/provider-azurerm/lib/data-azurerm-client-config'),
      ...require('@cdktf/provider-azurerm/lib/kubernetes-cluster-extension'),
      ...require('@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool'),
      ...require('@cdktf/provider-azurerm/lib/kubernetes-flux-configuration'),
      ...require('@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint'),
    } as Bindings);
  } catch (cause) {
    if (!String(cause).includes(`Cannot find module '${BINDINGS}/`)) throw cause;
    throw new Error(
      `${user.node.path}: this construct needs the azurerm bindings, which are not installed. ` +
        `Run "npm install ${BINDINGS}".`,
      { cause },
    );
  }
}
