import { PROVIDER_VERSIONS } from './toolchain';

/**
 * Frees a configuration file from the two things that tie it to where it was synthesized: the
 * bindings' exact provider versions, and a backend with an absolute path.
 */
export function makePortable(fileName: string, text: string): string {
  if (fileName.endsWith('.tf.json')) return portableJson(text);
  if (fileName.endsWith('.tf')) return portableHcl(text);
  return text;
}

function portableJson(text: string): string {
  const configuration = JSON.parse(text);
  delete configuration.terraform?.backend;
  for (const name of Object.keys(PROVIDER_VERSIONS)) {
    delete configuration.terraform?.required_providers?.[name]?.version;
  }
  return JSON.stringify(configuration, null, 2);
}

function portableHcl(text: string): string {
  const names = Object.keys(PROVIDER_VERSIONS).join('|');
  const pin = new RegExp(`(\\b(?:${names})\\s*=\\s*\\{[^}]*?)version\\s*=\\s*"[^"]*",?`, 'g');
  return text.replace(/backend\s+"local"\s*\{[^}]*\}/, '').replace(pin, '$1');
}
