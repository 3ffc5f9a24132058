// Where many resources wait for many, a local lists the prerequisites once, and each resource waits
// for the local. That takes a sum of entries where direct edges would take a product.
import { parseAddress } from '../terraform/addresses';
import { digest } from '../terraform/symbols';

const NAME = 'safe_order_after_';

export function listAddressOf(module: string, listed: readonly string[]): string {
  return `${module}local.${NAME}${digest(listed.map((each) => each.slice(module.length)).join())}`;
}

export function isList(address: string): boolean {
  return address.includes(NAME) && parseAddress(address).kind === 'local';
}
