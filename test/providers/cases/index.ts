import type { Case } from '../case';
import { ai } from './ai';
import { aks } from './aks';
import { aksOperations } from './aks-operations';
import { apiManagement } from './api-management';
import { azapi } from './azapi';
import { compute } from './compute';
import { databases } from './databases';
import { gateways } from './gateways';
import { keyVault } from './key-vault';
import { maas } from './maas';
import { management } from './management';
import { networks } from './networks';
import { otherProviders } from './other-providers';
import { storage } from './storage';
import { web } from './web';

export const cases: readonly Case[] = [
  ...ai,
  ...aks,
  ...aksOperations,
  ...apiManagement,
  ...azapi,
  ...compute,
  ...databases,
  ...gateways,
  ...keyVault,
  ...maas,
  ...management,
  ...networks,
  ...otherProviders,
  ...storage,
  ...web,
];
