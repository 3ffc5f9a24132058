import { type Checks, isDeferred } from '../shared/checks';
import { asTexts } from '../shared/tokens';
import type { ZonalNodePoolSetProps, ZoneOverride } from './props';

/** The place of one pool in its set. */
export interface Placement {
  readonly id: string;
  /** What its name adds to the set's: its zone, or nothing for a spanning pool. */
  readonly zone: string;
  readonly zones: string[];
  readonly override: ZoneOverride;
}

const ZONES = ['1', '2', '3'];
const SPANNING = 'spanning';

/** Checks the props that decide which pools a set has, and lists those in the order of their zones. */
export function placementsOf(checks: Checks, props: ZonalNodePoolSetProps): Placement[] {
  const { layout, zoneOverrides, movedFrom, importId } = props;
  const given = asTexts(props.zones);
  checkLayout(checks, props, given);
  const zones = [...given].sort();
  if (layout === SPANNING)
    return [{ id: SPANNING, zone: '', zones, override: { movedFrom, importId } }];
  return zones.map((zone) => ({
    id: `zone-${zone}`,
    zone,
    zones: [zone],
    override: zoneOverrides?.[zone] ?? {},
  }));
}

function checkLayout(checks: Checks, props: ZonalNodePoolSetProps, zones: readonly string[]): void {
  const { layout = 'per-zone', zoneOverrides = {}, temporaryNameForRotation } = props;
  checks.oneOf('layout', checks.key('layout', layout), ['per-zone', SPANNING]);
  const isList = Array.isArray(checks.required('zones', zones));
  if (!isList || (zones.length === 0 && layout !== SPANNING)) {
    const remedy = 'In a region without zones, give [] with layout "spanning".';
    checks.fail('zones', zones, `List at least one zone, such as ["1"]. ${remedy}`);
  }
  if (layout !== SPANNING && (isDeferred(zones) || zones.some(isDeferred))) {
    checks.fail('zones', zones, 'Each zone is a resource: use literals, or the spanning layout.');
  }
  for (const [index, zone] of zones.entries()) {
    if (!isDeferred(zones)) checks.oneOf(`zones[${index}]`, zone, ZONES);
    if (zones.indexOf(zone) < index) checks.fail('zones', zones, 'List each zone once.');
  }
  for (const zone of Object.keys(zoneOverrides)) {
    if (layout === SPANNING) checks.fail('layout', layout, 'zoneOverrides needs "per-zone".');
    checks.oneOf('a key of zoneOverrides', zone, zones);
  }
  if (layout === SPANNING) return;

  const { movedFrom, importId } = props;
  const shared = zones.length > 1 ? { temporaryNameForRotation } : {};
  for (const [prop, value] of Object.entries({ movedFrom, importId, ...shared })) {
    if (value !== undefined)
      checks.fail(prop, value, 'It names one pool: set it in zoneOverrides.');
  }
}
