// The fallbacks' sign-in, for the gate's lock store in Azure Storage.
import type { TokenCredential } from '@azure/identity';
import { messageOf, Permanent } from '../errors';
import { masked } from '../output';
import { findCloud } from './cloud';
import { Http } from './http';
import { setting } from './settings';
import { signIn } from './sign-in';

/** The same in every Azure cloud. */
const STORAGE = 'https://storage.azure.com';

/** Its message holds no secret. */
export class SignInError extends Error {}

export function storageCredential(requestTimeoutMs: number): TokenCredential {
  return {
    async getToken() {
      try {
        const http = new Http({ leftMs: requestTimeoutMs });
        return await signIn(http, await findCloud(http), setting('ARM_SUBSCRIPTION_ID'), STORAGE);
      } catch (error) {
        const remedy = error instanceof Permanent ? ` ${error.remedy}` : '';
        throw new SignInError(masked(`${messageOf(error)}${remedy}`));
      }
    },
  };
}
