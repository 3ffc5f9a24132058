// Real servers and real providers, with the built-in rules off. RACE_RUNS repeats each race.
import { MEMBERS, NO_BUILT_IN_RULES, RACES } from '../../support/gate/races';
import { startConsul, startPostgresql, startVault } from '../../support/gate/servers';
import { describeWithTools } from './site';

const RUNS = Number(process.env.RACE_RUNS ?? 1);
/** A race can go well by luck. */
const CONTROL_TRIES = 8;
const STARTS = { consul: startConsul, vault: startVault, postgresql: startPostgresql };

for (const [name, start] of Object.entries(STARTS)) {
  describeWithTools(`the second try on ${name}`, () => {
    let server;
    let count = 0;
    beforeAll(async () => (server = await start()));
    afterAll(() => server.stop());

    async function run(race, gated, rules = []) {
      const prefix = `run${++count}x`;
      const workspace = await server.workspace(
        race.hcl(prefix),
        { gated },
        { rules: [...NO_BUILT_IN_RULES, ...rules] },
      );
      const result = await workspace.tryApply({ parallelism: 10 });
      const advice =
        result.stderr.match(/^ {2}\{"id".*\}/gm)?.map((line) => JSON.parse(line)) ?? [];
      return { ...result, advice, stored: await race.stored(server, prefix).catch(() => 0) };
    }

    async function untilItRaces(race, gated, hasRaced) {
      for (let tries = 1; ; tries++) {
        const result = await run(race, gated);
        if (hasRaced(result) || tries === CONTROL_TRIES) return result;
      }
    }

    test.each(RACES.filter(({ on }) => on === name))('$title', async (race) => {
      const plain = await untilItRaces(race, false, ({ code }) => code !== 0);
      expect([plain.flat, plain.stored < MEMBERS]).toEqual([
        expect.stringMatching(race.error),
        true,
      ]);

      let gated;
      for (let runs = 0; runs < RUNS; runs++) {
        gated = await untilItRaces(race, true, ({ stderr }) => /second try|Error/.test(stderr));
        expect(gated).toMatchObject({ code: 0, stored: MEMBERS, advice: [race.rule] });
      }

      const advised = await run(race, true, gated.advice);
      expect(advised).toMatchObject({
        code: 0,
        stored: MEMBERS,
        stderr: expect.stringContaining(' 0 retries'),
      });
    });
  });
}
