// The Kusto case without a cloud account: real Terraform and provider against a stand-in on loopback.
import { byHand, onClusters, PARALLELISM, withLibrary } from './kusto';
import { textTimeline } from './timeline';

const CLUSTERS = 3;
const COLUMNS_PER_SECOND = 5;

async function main(): Promise<void> {
  console.log(`${CLUSTERS} Kusto clusters each need four managed private endpoints.`);
  const contenders = { 'By hand': byHand, 'With KustoManagedEndpointSet': withLibrary };
  for (const [title, declare] of Object.entries(contenders)) {
    await onClusters(CLUSTERS, declare, async ({ arm, workspace }) => {
      console.log(`\n== ${title}\n$ ${workspace.engine.name} apply`);
      const { code, stdout, stderr } = await workspace.tryApply({ parallelism: PARALLELISM });
      const errors = stderr.split(/^(?=Error: )/m).filter((text) => text.startsWith('Error: '));
      if (code === 0) console.log(stdout.trim().split('\n').at(-1));
      else
        console.log(
          `${errors[0].split('\n---')[0].trim()}\n... and ${errors.length - 1} more errors.`,
        );
      console.log(`\n${textTimeline({ title, operations: arm.operations() }, COLUMNS_PER_SECOND)}`);
    });
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
