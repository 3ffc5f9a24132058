import { TerraformLocal, TerraformResource } from 'cdktf';
import type { Construct } from 'constructs';
import {
  CIDR_PATTERN,
  LOAD_BALANCER_ONLY,
  MOST_RANGES,
  NON_PUBLIC_BLOCKS,
} from '../../fallback/runner/ip-ranges';
import { evaluated, expression, type Value } from '../../fallback/terraform-text';

export interface GivenRanges {
  readonly ranges: readonly string[];
  readonly egressAddresses: readonly string[];
  /** As a string, a token for a boolean. */
  readonly allowEmpty: boolean | string;
}

interface Precondition {
  readonly condition: string;
  readonly error_message: string;
}

/** `normalizeRanges`, for Terraform to evaluate. */
export function normalizedInTerraform(ranges: Value): string {
  return expression`sort(distinct([for r in ${ranges} : strcontains(r, "/") ? r : format("%s/32", r)]))`;
}

/**
 * Ranges that only Terraform will know. It holds them to the rules of `problemWithRanges` as soon
 * as it does: in the plan if it can, and else before whatever depends on this resource.
 */
export class DeferredRanges extends TerraformResource {
  /** Normalized and sorted. */
  readonly list: string[];
  private readonly input: string;
  private readonly preconditions: readonly Precondition[];

  constructor(scope: Construct, id: string, given: GivenRanges) {
    // CDKTF's own class for this type runs `terraform` at synthesis, and fails without it.
    super(scope, id, { terraformResourceType: 'terraform_data' });
    const ranges = given.ranges.map(evaluated);
    const merged = normalizedInTerraform([...ranges, ...given.egressAddresses.map(evaluated)]);
    // Egress addresses alone would shut everybody else out.
    const all = new TerraformLocal(this, 'all', expression`length(${ranges}) > 0 ? ${merged} : []`);
    const refused = new TerraformLocal(this, 'refused', refusedAmong(all.asString)).asString;
    const { path } = scope.node;
    this.list = all.asList;
    this.input = all.asString;
    this.preconditions = [
      {
        condition: expression`length(${this.input}) > 0 || tobool(${evaluated(String(given.allowEmpty))})`,
        error_message: expression`format(${'%s: ranges is empty. Give at least one, or set allowEmpty to open the API server to every address.'}, ${path})`,
      },
      {
        condition: expression`length(${this.input}) <= tonumber(${String(MOST_RANGES)})`,
        error_message: expression`format(${`%s: there are %d ranges, and AKS takes at most ${MOST_RANGES}. Merge neighbouring ranges.`}, ${path}, length(${this.input}))`,
      },
      {
        condition: expression`length(${refused}) == 0`,
        error_message: expression`format(${`%s: %s cannot be authorized. Give public IPv4 ranges that start at their network address, or ${LOAD_BALANCER_ONLY} alone.`}, ${path}, join(", ", ${refused}))`,
      },
    ];
  }

  protected override synthesizeAttributes(): Record<string, unknown> {
    return { input: this.input, lifecycle: { precondition: this.preconditions } };
  }

  protected override synthesizeHclAttributes(): Record<string, unknown> {
    const precondition = { value: this.preconditions, isBlock: true, type: 'list' };
    return { input: this.input, lifecycle: { value: { precondition }, isBlock: true } };
  }

  /** CDKTF's empty `lifecycle` would delete the one above. */
  override get terraformMetaArguments(): Record<string, unknown> {
    return { dependsOn: this.dependsOn };
  }
}

function refusedAmong(ranges: string): string {
  // Two ranges overlap when one's address, cut to the other's prefix, gives the other.
  const lies = (inner: string, outer: string) =>
    evaluated(
      `\${cidrsubnet(format("%s/%s", split("/", ${inner})[0], split("/", ${outer})[1]), 0, 0) == ${outer}}`,
    );
  const isPublic = expression`!anytrue([for b in ${NON_PUBLIC_BLOCKS} : ${lies('r', 'b')} || ${lies('b', 'r')}])`;
  const isValid = expression`try(can(regex(${CIDR_PATTERN}, r)) && cidrsubnet(r, 0, 0) == r && ${isPublic}, false)`;
  return expression`[for r in ${ranges} : r if !(r == ${LOAD_BALANCER_ONLY} ? length(${ranges}) == 1 : ${isValid})]`;
}
