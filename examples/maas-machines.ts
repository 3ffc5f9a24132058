import { type App, TerraformOutput, TerraformStack, TerraformVariable } from 'cdktf';
import {
  MaasInstanceSet,
  MaasMachine,
  MaasMachineInstance,
  MaasProvider,
  MaasTag,
} from 'cdktf-safe-order';

/** Enrols a rack and deploys it in one apply: no server is asked for while it is commissioning. */
export function build(app: App): void {
  const stack = new TerraformStack(app, 'maas-machines');
  const secret = (name: string) =>
    new TerraformVariable(stack, name, { type: 'string', sensitive: true }).stringValue;
  const [apiKey, bmcPassword] = [secret('maas_api_key'), secret('bmc_password')];
  const ipmi = (address: string) => ({
    powerType: 'ipmi',
    powerParameters: { power_address: address, power_user: 'maas', power_pass: bmcPassword },
  });

  new MaasProvider(stack, 'maas', { apiUrl: 'https://maas.example.com:5443/MAAS', apiKey });

  // One particular server. Its cloud-init text arrives as written, `${HOSTNAME}` included.
  const head = new MaasMachineInstance(stack, 'head', {
    hostname: 'head',
    pxeMacAddress: '52:54:00:89:f5:01',
    ...ipmi('10.10.0.1'),
    deploy: {
      distroSeries: 'noble',
      userData: '#cloud-config\nruncmd:\n  - [bash, -c, \'echo "${HOSTNAME}" > /etc/motd\']\n',
    },
    networkInterfaces: [{ name: 'eno1', subnetCidr: '10.20.0.0/24', ipAddress: '10.20.0.10' }],
  });

  // Any two of three machines, once all three are ready and tagged.
  const machines = [1, 2, 3].map(
    (n) =>
      new MaasMachine(stack, `gpu${n}`, {
        hostname: `gpu${n}`,
        pxeMacAddress: `52:54:00:89:f6:0${n}`,
        ...ipmi(`10.10.1.${n}`),
      }),
  );
  new MaasTag(stack, 'gpu', {
    name: 'gpu',
    machines: machines.map(({ id }) => id),
    kernelOpts: 'iommu=pt',
  });
  const workers = new MaasInstanceSet(stack, 'workers', {
    count: 2,
    tags: ['gpu'],
    deploy: { distroSeries: 'noble' },
  });

  new TerraformOutput(stack, 'servers', {
    value: [head.instance, ...workers.instances].map(({ fqdn }) => fqdn),
  });
}
