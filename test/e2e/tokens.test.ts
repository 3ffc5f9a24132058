import { TerraformVariable } from 'cdktf';
import { type Tokens, WITH_TOKENS } from '../constructs/token-props';
import { describeE2e, inSyntax, SYNTAXES, testbed } from '../support/e2e';

describeE2e('untyped tokens', () => {
  test.each(SYNTAXES)('reach the provider as the values that they hold (%s)', async (syntax) => {
    const { workspace } = await testbed();
    const env: Record<string, string> = {};
    inSyntax(syntax, () =>
      workspace.synth((stack) => {
        const the = (value: unknown) => {
          const name = `v${Object.keys(env).length}`;
          env[`TF_VAR_${name}`] = JSON.stringify(value);
          return new TerraformVariable(stack, name, { type: 'any' }).value as ReturnType<Tokens>;
        };
        for (const declare of Object.values(WITH_TOKENS)) declare(stack, the);
      }),
    );
    const planned = (await workspace.planJson({ env })).resource_changes;
    const after = (name: string) => planned.find((each) => each.name.startsWith(name)).change.after;

    expect(after('apps_zone-1').name).toMatch(/^apps1[0-9a-f]{4}$/);
    expect(after('apps_zone-2')).toMatchObject({
      name: 'second',
      max_count: 5,
      node_labels: { team: 'shop', zone: 'two' },
      tags: { owner: 'shop', cost: 'low' },
    });
    expect(after('spot_')).toMatchObject({
      zones: ['1', '2'],
      node_taints: ['a=b:NoSchedule', 'kubernetes.azure.com/scalesetpriority=spot:NoSchedule'],
    });
    expect(after('flux_extension').configuration_settings).toEqual({
      'source-controller.enabled': 'true',
    });
    expect(after('ingestion_lake-blob_').name).toBe('lake-blob');
    expect(after('ingestion_raw_').request_message).toBe('For raw data.');
    expect(after('late-access_update').triggers.ranges).toBe('20.50.0.0/24,20.60.0.4/32');
  });
});
