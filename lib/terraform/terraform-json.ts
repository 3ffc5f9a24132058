import { type Block, type BlockKind, type Configuration, providerNameOf } from './configuration';
import { isList, isObject, type Json, type JsonObject, objectsIn } from './json';
import { referencesInCode, referencesInTemplate } from './template';

const COMMENT = '//';

/** Reads the files of one root module, each in any of the forms that Terraform's JSON syntax allows. */
export function readTerraformJson(name: string, documents: readonly JsonObject[]): Configuration {
  const blocks = new Map<string, Block>();
  const providerVersions: Record<string, string> = {};
  const add = (kind: BlockKind, address: string, body: JsonObject, type = '') => {
    const provider = type ? `provider.${providerOf(type, body)}` : undefined;
    const dependencies = kind === 'variable' ? [] : dependenciesOf(kind, body, provider);
    blocks.set(address, { address, kind, type, body, dependencies, provider });
  };

  for (const document of documents) {
    for (const [type, named] of labelled(document.resource)) {
      for (const [id, body] of bodies(named)) add('resource', `${type}.${id}`, body, type);
    }
    for (const [type, named] of labelled(document.data)) {
      for (const [id, body] of bodies(named)) add('data', `data.${type}.${id}`, body, type);
    }
    for (const [id, body] of bodies(document.module)) add('module', `module.${id}`, body);
    for (const [id, body] of bodies(document.variable)) add('variable', `var.${id}`, body);
    for (const [id, body] of bodies(document.output)) add('output', `output.${id}`, body);
    for (const [id, value] of labelled(document.locals)) add('local', `local.${id}`, { value });
    for (const [id, body] of bodies(document.provider)) {
      const alias = typeof body.alias === 'string' ? `.${body.alias}` : '';
      add('provider', `provider.${id}${alias}`, body);
    }
    for (const settings of objectsIn(document.terraform)) {
      for (const [provider, requirement] of labelled(settings.required_providers)) {
        const version = isObject(requirement) ? requirement.version : requirement;
        if (typeof version === 'string') providerVersions[provider] = version;
      }
    }
  }
  return { name, blocks, providerVersions };
}

function labelled(value: Json | undefined): [string, Json | undefined][] {
  return objectsIn(value)
    .flatMap((object) => Object.entries(object))
    .filter(([label]) => label !== COMMENT);
}

function bodies(value: Json | undefined): [string, JsonObject][] {
  return labelled(value).flatMap(([label, body]) =>
    objectsIn(body).map((object): [string, JsonObject] => [label, object]),
  );
}

function providerOf(type: string, body: JsonObject): string {
  return typeof body.provider === 'string' ? body.provider : providerNameOf(type);
}

function dependenciesOf(kind: BlockKind, body: JsonObject, provider?: string): string[] {
  const found = new Set(provider === undefined ? [] : [provider]);
  const collect = (value: Json | undefined, referencesIn: (text: string) => string[]) => {
    if (typeof value === 'string') for (const address of referencesIn(value)) found.add(address);
    else if (isList(value)) for (const item of value) collect(item, referencesIn);
    else if (isObject(value)) {
      for (const key in value) {
        if (key === COMMENT) continue;
        collect(key, referencesIn);
        collect(value[key], referencesIn);
      }
    }
  };

  collect(body, referencesInTemplate);
  if (kind !== 'local') collect(body.depends_on, referencesInCode);
  for (const lifecycle of objectsIn(body.lifecycle)) {
    collect(lifecycle.replace_triggered_by, referencesInCode);
  }
  return [...found];
}
