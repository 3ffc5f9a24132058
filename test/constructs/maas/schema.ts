// The schema of canonical/maas 2.4.0, which has to stand in for `terraform validate`.

interface Block {
  readonly arguments: Record<string, 'string' | 'number' | 'boolean' | 'strings'>;
  readonly required?: readonly string[];
  readonly blocks?: Record<string, Block & { readonly repeats?: true }>;
  readonly computed?: readonly string[];
}

const strings = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, 'string' as const]));

const PROVIDER: Block = {
  arguments: {
    ...strings('alias', 'api_key', 'api_url', 'api_version', 'tls_ca_cert_path'),
    tls_insecure_skip_verify: 'boolean',
  },
};

const RESOURCES: Record<string, Block> = {
  maas_machine: {
    arguments: {
      ...strings('power_type', 'power_parameters', 'pxe_mac_address', 'architecture'),
      ...strings('hostname', 'domain', 'zone', 'pool', 'min_hwe_kernel'),
    },
    required: ['power_type', 'power_parameters', 'pxe_mac_address'],
    blocks: { timeouts: { arguments: strings('create') } },
    computed: ['id', 'network_interfaces'],
  },
  maas_instance: {
    arguments: {},
    blocks: {
      allocate_params: {
        arguments: {
          ...strings('system_id', 'hostname', 'zone', 'pool'),
          tags: 'strings',
          min_cpu_count: 'number',
          min_memory: 'number',
        },
      },
      deploy_params: {
        arguments: {
          ...strings('distro_series', 'hwe_kernel', 'user_data'),
          enable_hw_sync: 'boolean',
          ephemeral: 'boolean',
        },
      },
      network_interfaces: {
        arguments: strings('name', 'subnet_cidr', 'ip_address'),
        required: ['name'],
        repeats: true,
      },
      timeouts: { arguments: strings('create', 'delete') },
    },
    computed: 'id hostname fqdn zone pool cpu_count memory ip_addresses tags'.split(' '),
  },
  maas_tag: {
    arguments: { ...strings('name', 'comment', 'definition', 'kernel_opts'), machines: 'strings' },
    required: ['name'],
    computed: ['id'],
  },
};

const META = ['//', 'depends_on', 'provider', 'lifecycle', 'count', 'for_each'];

/** All that the provider would refuse in a synthesized stack, references included. */
export function schemaViolations(configuration): string[] {
  const providers = (configuration.provider?.maas ?? []).flatMap((body) =>
    violations('provider', body, PROVIDER),
  );
  const resources = Object.entries(RESOURCES).flatMap(([type, schema]) =>
    Object.values<object>(configuration.resource?.[type] ?? {}).flatMap((body) => {
      const own = Object.entries(body).filter(([name]) => !META.includes(name));
      return violations(type, Object.fromEntries(own), schema);
    }),
  );
  const references = [...JSON.stringify(configuration).matchAll(/\b(maas_\w+)\.[\w-]+\.(\w+)/g)]
    .filter(([, type, name]) => !canRead(RESOURCES[type], name))
    .map(([, type, name]) => `${type}.${name} cannot be read`);
  return [...providers, ...resources, ...references];
}

/** An expression reads a nested block as it reads an argument. */
function canRead(schema: Block, name: string): boolean {
  return (
    name in { ...schema.arguments, ...schema.blocks } || (schema.computed ?? []).includes(name)
  );
}

function violations(path: string, body: object, schema: Block): string[] {
  const missing = (schema.required ?? []).filter((name) => !(name in body));
  return [
    ...missing.map((name) => `${path}.${name} is missing`),
    ...Object.entries(body).flatMap(([name, value]) => {
      const block = schema.blocks?.[name];
      if (block) {
        const items = [value].flat();
        if (items.length > 1 && !block.repeats) return [`${path}.${name} is repeated`];
        return items.flatMap((item) => violations(`${path}.${name}`, item, block));
      }
      const type = schema.arguments[name];
      if (!type) return [`${path}.${name} cannot be set`];
      return hasType(value, type) ? [] : [`${path}.${name} is not of type ${type}`];
    }),
  ];
}

function hasType(value: unknown, type: string): boolean {
  if (typeof value === 'string' && /^\$\{.*\}$/.test(value)) return true;
  if (type !== 'strings') return typeof value === type;
  return Array.isArray(value) && value.every((item) => typeof item === 'string');
}
