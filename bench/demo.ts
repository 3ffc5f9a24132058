// Three cases that need no cloud account, with real Terraform and providers: Kusto against a stand-in
// on loopback, grants on a real PostgreSQL server, and a race on a real Consul server.
import { ROLES, TABLES, withGrants } from '../test/support/gate/postgres';
import { MEMBERS, NO_BUILT_IN_RULES, TOKEN_ATTACHMENTS } from '../test/support/gate/races';
import { type Server, startConsul } from '../test/support/gate/servers';
import { byHand, onClusters, PARALLELISM, withLibrary } from './kusto';
import { textTimeline } from './timeline';

const CLUSTERS = 3;
const MOST_TRIES = 5;
const COLUMNS_PER_SECOND = 5;

async function showKusto(): Promise<void> {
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

async function showGrants(): Promise<void> {
  console.log(`\n${ROLES} roles each need to read the ${TABLES} tables of a PostgreSQL schema.`);
  for (const gated of [false, true]) {
    await withGrants({ gated }, async ({ workspace, granted }) => {
      console.log(`\n== One for_each block, ${gated ? 'through the gate' : 'as it is'}`);
      console.log(`$ ${gated ? 'safe-' : ''}${workspace.engine.name} apply`);
      const { stderr } = await workspace.tryApply({ parallelism: PARALLELISM });
      const lines = stderr.match(/^(Error|safe-\w+): .*/gm) ?? [];
      const shown =
        lines.length > 3 ? [lines[0], `... ${lines.length - 2} more`, lines.at(-1)] : lines;
      console.log(shown.join('\n'));
      console.log(`The server has ${granted() / TABLES} of the ${ROLES} grants.`);
    });
  }
}

/** A race can go well by luck, so this applies afresh until some change fails. */
async function raceOn(consul: Server, gated: boolean) {
  for (let tries = 1; ; tries++) {
    const prefix = `${gated ? 'gated' : 'plain'}${tries}-`;
    const settings = { rules: NO_BUILT_IN_RULES };
    const workspace = await consul.workspace(TOKEN_ATTACHMENTS.hcl(prefix), { gated }, settings);
    const { code, stderr } = await workspace.tryApply({ parallelism: PARALLELISM });
    if (/Error: |has failed/.test(stderr) || tries === MOST_TRIES)
      return { workspace, code, stderr, stored: await TOKEN_ATTACHMENTS.stored(consul, prefix) };
  }
}

async function showSecondTry(): Promise<void> {
  console.log(
    `\n${MEMBERS} policies are attached to one Consul token. The built-in rules are off.`,
  );
  const consul = await startConsul();
  try {
    for (const gated of [false, true]) {
      const { workspace, code, stderr, stored } = await raceOn(consul, gated);
      console.log(`\n== ${gated ? 'With a second try, alone' : 'As it is'}`);
      console.log(`$ ${gated ? 'safe-' : ''}${workspace.engine.name} apply`);
      console.log(
        stderr.match(/^(Error: |safe-\w+: | {2}(\{|The provider)).*/gm)?.join('\n') ?? '',
      );
      console.log(
        `The exit code is ${code}, and the token has ${stored} of the ${MEMBERS} policies.`,
      );
    }
  } finally {
    await consul.stop();
  }
}

showKusto()
  .then(showGrants)
  .then(showSecondTry)
  .catch((error: Error) => {
    console.error(error.message);
    process.exit(1);
  });
