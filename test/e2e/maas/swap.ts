// The MAAS provider cannot be installed from where the tests get their tools. Each of its resources
// therefore becomes a terraform_data that keeps every reference and reports to the stand-in.

/** All arguments of an instance force a replacement; those of the other types update in place. */
const holderOf = (type: string) => (type === 'maas_instance' ? 'triggers_replace' : 'input');
const INSTANCE_BLOCKS = ['allocate_params', 'deploy_params', 'network_interfaces'];

const REPORT = `
  const { MAAS_STAND_IN, REQUEST } = process.env;
  require('http').request(MAAS_STAND_IN, { method: 'POST', agent: false }, (response) => {
    process.exitCode = response.statusCode === 200 ? 0 : 1;
    response.pipe(process.stderr);
  }).end(REQUEST);`;

/** Terraform JSON in which `maas_TYPE.NAME` is `terraform_data.TYPE_NAME`. */
export function swapMaasTypes(json: string): object {
  const { resource, variable, moved, import: imports } = JSON.parse(renameReferences(json));
  const { terraform_data: ours, ...maas } = resource;
  const swapped = Object.entries<object>(maas).flatMap(([type, named]) =>
    Object.entries(named).map(([name, body]) => [
      `${type.replace('maas_', '')}_${name}`,
      swap(type, body),
    ]),
  );
  const terraform_data = { ...ours, ...Object.fromEntries(swapped) };
  return { resource: { terraform_data }, variable, moved, import: imports };
}

function renameReferences(json: string): string {
  return json.replace(/\bmaas_(\w+)\.([\w-]+)(?:\.(\w+))?/g, (_, type, name, attribute) => {
    const address = `terraform_data.${type}_${name}`;
    if (attribute === undefined) return address;
    if (INSTANCE_BLOCKS.includes(attribute))
      return `try(${address}.triggers_replace.${attribute}, [])`;
    return attribute === 'id' ? `${address}.id` : `${address}.input.${attribute}`;
  });
}

function swap(type: string, body): object {
  const { depends_on, lifecycle, ...values } = body;
  for (const name of ['//', 'timeouts', 'dynamic']) Reflect.deleteProperty(values, name);
  // The provider holds a block as a list, and ignore_changes indexes it.
  values.allocate_params &&= [{ architecture: null, ...values.allocate_params }];
  if (type === 'maas_machine') values.architecture ??= 'amd64/generic';

  const holder = holderOf(type);
  const report = (when: string) => ({
    'local-exec': {
      when,
      interpreter: [process.execPath, '-e'],
      command: REPORT,
      environment: { REQUEST: `\${jsonencode(["${when}", "${type}", self.id, self.${holder}])}` },
    },
  });
  const ignored = lifecycle?.ignore_changes ?? [];
  const ignore_changes = INSTANCE_BLOCKS.every((block) => ignored.includes(block))
    ? [holder]
    : ignored.map((path) => `${holder}.${path}`);
  return {
    [holder]: values,
    depends_on,
    lifecycle: { ...lifecycle, ignore_changes },
    provisioner: [report('create'), report('destroy')],
  };
}
