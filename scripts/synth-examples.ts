// The app of cdktf.json: the examples that the arguments name, or all of them.
import { App } from 'cdktf';
import { buildExample, exampleNames } from './examples';

const app = new App();
const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : exampleNames) buildExample(name, app);
app.synth();
