import type { Case } from '../case';
import { ai } from './ai';
import { aks } from './aks';
import { apiManagement } from './api-management';
import { compute } from './compute';
import { databases } from './databases';
import { gateways } from './gateways';
import { keyVault } from './key-vault';
import { maas } from './maas';
import { management } from './management';
import { networks } from './networks';
import { storage } from './storage';
import { web } from './web';

export const cases: readonly Case[] = [
  ...ai,
  ...aks,
  ...apiManagement,
  ...compute,
  ...databases,
  ...gateways,
  ...keyVault,
  ...maas,
  ...management,
  ...networks,
  ...storage,
  ...web,
];
