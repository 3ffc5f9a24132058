#!/usr/bin/env node
import { main } from './gate/main';

void main('tofu');
