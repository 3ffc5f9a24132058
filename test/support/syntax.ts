export const SYNTAXES = ['json', 'hcl'] as const;

/** Runs `synthesize` as `cdktf synth --hcl` would, or as it is. */
export function inSyntax<T>(syntax: (typeof SYNTAXES)[number], synthesize: () => T): T {
  if (syntax === 'hcl') process.env.SYNTH_HCL_OUTPUT = 'true';
  try {
    return synthesize();
  } finally {
    delete process.env.SYNTH_HCL_OUTPUT;
  }
}
