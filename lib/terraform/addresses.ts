const KEY = String.raw`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`;
const KEYS = new RegExp(`${KEY}| \\(deposed object \\w+\\)$`, 'g');
const MODULES = new RegExp(String.raw`^(?:module\.[^.[]+(?:${KEY})?\.)*`);

/** `module.a.azurerm_subnet.b` for `module.a["x"].azurerm_subnet.b[0]`. */
export function blockAddressOf(instanceAddress: string): string {
  return instanceAddress.replace(KEYS, '');
}

/** `module.a["x"].` for `module.a["x"].azurerm_subnet.b[0]`; empty in the root module. */
export function moduleInstanceOf(instanceAddress: string): string {
  return MODULES.exec(instanceAddress)?.[0] ?? '';
}

/** `azurerm` for `azurerm_subnet`. */
export function providerNameOf(type: string): string {
  return type.split('_', 1)[0] ?? type;
}

/** `["x"]` or `[0]`, as Terraform prints it; empty for a block that is not repeated. */
export function instanceSuffix(key: string | number | undefined): string {
  return key === undefined ? '' : `[${JSON.stringify(key).replace(/([$%])\{/g, '$1$1{')}]`;
}
