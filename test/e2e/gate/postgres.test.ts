import { ROLES, TABLES, withGrants } from '../../support/gate/postgres';
import { describeEachWithTools } from './site';

describeEachWithTools('for_each grants on a real PostgreSQL server', (engine) => {
  test('pass through the gate with no retry, and collide without it', () =>
    withGrants({ engine, gated: true }, async ({ workspace, granted }) => {
      const { stderr } = await workspace.apply();
      expect(stderr).toContain('on postgres.app (postgresql-grants)');
      expect(stderr).toMatch(/12 changes, .*, 0 retries/);
      expect(granted()).toBe(ROLES * TABLES);
      expect((await workspace.destroy()).stderr).toContain('0 retries');
      expect(granted()).toBe(0);

      workspace.gated = false;
      expect((await workspace.tryApply()).flat).toContain('tuple concurrently updated');
      expect(granted()).toBeLessThan(ROLES * TABLES);
    }));
});
