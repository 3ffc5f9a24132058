import { type IResolvable, TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { Checks, isDeferred } from '../shared/checks';
import { literal } from '../shared/literal-text';
import { asText } from '../shared/tokens';
import { type Arguments, forHcl } from './binding';
import { HIDDEN } from './input';
import { DEFAULT_RELEASES, PROVIDER_NAME } from './releases';

/** How to reach a MAAS region controller. */
export interface MaasProviderProps {
  /**
   * Such as `http://maas.example.com:5240/MAAS`.
   * @default the environment variable `MAAS_API_URL`
   */
  readonly apiUrl?: string;
  /**
   * The key, as `consumer:token:secret`. Pass a sensitive variable: text is written to the output.
   * @default the environment variable `MAAS_API_KEY`
   */
  readonly apiKey?: string;
  /**
   * The version of the MAAS API.
   * @default '2.0'
   */
  readonly apiVersion?: string;
  /**
   * A file with the certificate of the authority that signed the server's.
   * @default the environment variable `MAAS_API_CACERT`, or else the system's authorities
   */
  readonly tlsCaCertPath?: string;
  /**
   * Accepts any certificate.
   * @default false
   */
  readonly tlsInsecureSkipVerify?: boolean | IResolvable;
  /**
   * Tells this configuration from others in the stack.
   * @default it serves the resources that name no provider
   */
  readonly alias?: string;
  /**
   * The releases of `canonical/maas` to accept. Those from 2.3 to 2.6 work too. 2.7 can delete
   * machines, and later ones than 2.8 may forget a server that is in rescue mode.
   * @default '~> 2.8.0'
   */
  readonly version?: string;
}

/** A configuration of the `canonical/maas` provider. */
export class MaasProvider extends TerraformProvider {
  private readonly arguments: Arguments;
  private aliasName?: string;

  constructor(scope: Construct, id: string, props: MaasProviderProps = {}) {
    super(scope, id, {
      terraformResourceType: PROVIDER_NAME,
      terraformProviderSource: 'canonical/maas',
      terraformGeneratorMetadata: {
        providerName: PROVIDER_NAME,
        providerVersionConstraint: props.version ?? DEFAULT_RELEASES,
      },
    });
    const checks = new Checks(this);
    const { apiUrl, apiKey, tlsCaCertPath } = props;
    // Neither value is shown: one is a secret, and the other may hold or have been swapped for one.
    if (apiKey !== undefined && !isDeferred(apiKey) && !/^[^:\s]+(:[^:\s]+){2}$/.test(apiKey)) {
      checks.fail('apiKey', HIDDEN, 'Use the whole key, of the form consumer:token:secret.');
    }
    if (apiUrl !== undefined && !isDeferred(apiUrl) && !/^https?:\/\/\S+$/i.test(apiUrl)) {
      checks.fail('apiUrl', HIDDEN, 'Use a URL such as http://maas.example.com:5240/MAAS.');
    }
    this.aliasName = props.alias;
    this.arguments = {
      api_url: asText(apiUrl),
      api_key: asText(apiKey),
      api_version: asText(props.apiVersion),
      tls_ca_cert_path: tlsCaCertPath && literal(tlsCaCertPath),
      tls_insecure_skip_verify: props.tlsInsecureSkipVerify,
    };
  }

  /** Tells this configuration from others in the stack. */
  override get alias(): string | undefined {
    return this.aliasName;
  }

  override set alias(alias: string | undefined) {
    this.aliasName = alias;
  }

  /** @internal */
  protected override synthesizeAttributes(): Arguments {
    return this.arguments;
  }

  /** @internal */
  protected override synthesizeHclAttributes(): Arguments {
    return forHcl(this.arguments);
  }
}
