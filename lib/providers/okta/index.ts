import type { Provider } from '../../hazards/provider';
import { type Rule, takesTurns } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';
import { throughOneProvider } from '../shared/remedies';
import { each } from '../shared/selectors';
import { quickLock } from '../shared/shapes';

const redirectUris: Rule = {
  id: 'okta-redirect-uris',
  severity: 'error',
  cause:
    "Each reads the app, adds its URI and writes the app back. The provider's lock covers one provider configuration, so between aliases or applies a URI is lost or refused.",
  remedy: throughOneProvider('the URIs of one app'),
  reports: ['okta/terraform-provider-okta#931'],
  checks: [
    takesTurns({
      members: each(
        ['okta_app_oauth_redirect_uri', 'okta_app_oauth_post_logout_redirect_uri'],
        'app_id',
      ),
      lock: quickLock,
    }),
  ],
};

/** An app's ID is unique in all of Okta. */
export const okta: Provider = { names: ['okta'], ...uniqueWithin(), rules: [redirectUris] };
