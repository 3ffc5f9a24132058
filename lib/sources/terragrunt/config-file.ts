// One file of Terragrunt's configuration, as it reads for one unit.
import { dirname, join, resolve } from 'node:path';
import { evaluate } from '../../terraform/evaluation/evaluate';
import type { Scope } from '../../terraform/evaluation/scope';
import { INVALID } from '../../terraform/evaluation/unknowns';
import { InputError } from '../../terraform/input-error';
import { argumentOf, memberOf, namesIn } from '../../terraform/modules/bodies';
import { CYCLIC, LazyMap } from '../../terraform/modules/lazy';
import { blocksIn } from '../../terraform/modules/module';
import { symbol } from '../../terraform/symbols';
import {
  type Attribute,
  type BlockSyntax,
  type Body,
  byName,
  type Expression,
  type FileSyntax,
} from '../../terraform/syntax/tree';
import { isMap, Structure, type Value } from '../../terraform/values';
import { filesAround } from '../surroundings';
import { type Place, terragruntFunctions, UNIT_FILE } from './functions';
import { mergeDeep, mergeShallow } from './merge';

/** What a file takes from the unit for which it is read. */
export interface UnitContext {
  /** The unit's folder, as an absolute path. */
  readonly folder: string;
  /** Gains the absolute path of each file that is included. */
  readonly included: Set<string>;
  /** The `values` that a stack gives its unit. */
  readonly values?: Value;
  /** The unit's `iam_role`. */
  role(): Value;
  exists(path: string): boolean;
  parse(path: string): FileSyntax;
  outputsOf(unitFolder: string): Value;
}

/** A labelled block, or an entry of the attribute that stands for such blocks, with its place. */
export interface Setting {
  readonly value: Value;
  readonly file: FileSyntax;
  readonly start: number;
}

interface Include {
  readonly file: ConfigFile;
  readonly strategy: Value | undefined;
}

const MAX_NESTED_READS = 32;

export class ConfigFile implements Scope {
  readonly files: Scope['files'];
  readonly functionNamed: Scope['functionNamed'];
  private readonly syntax: FileSyntax;
  private readonly locals: ReadonlyMap<string, Attribute>;
  private readonly known = new LazyMap<Value>(CYCLIC);
  /** What a stack adds to its unit. It wins over the unit's own file. */
  private readonly autoinclude?: ConfigFile;
  private includesByLabel?: Map<string, Include>;

  /**
   * @param child is the file that includes this one
   * @param readers are the files whose `read_terragrunt_config` led here
   */
  constructor(
    private readonly path: string,
    private readonly unit: UnitContext,
    private readonly child?: ConfigFile,
    private readonly readers: readonly string[] = [],
  ) {
    this.syntax = unit.parse(path);
    this.locals = byName(
      this.blocks('locals').flatMap(({ body }) => [...body.attributes.values()]),
    );
    this.files = filesAround([dirname(path)]);
    this.functionNamed = terragruntFunctions(this.place());
    const added = join(unit.folder, 'terragrunt.autoinclude.hcl');
    if (path === join(unit.folder, UNIT_FILE) && !child && unit.exists(added))
      this.autoinclude = new ConfigFile(added, unit, this, readers);
  }

  /** What `get_terragrunt_dir()` gives, and where the paths of dependencies start. */
  get folder(): string {
    return dirname((this.child ?? this).path);
  }

  resolve(name: string): Value | undefined {
    // As a whole, `local` of one unit must not equal that of another.
    const labelled = (read: (label: string) => Value | undefined) =>
      new Structure(symbol(this.folder, name), (label) => present(read(String(label))));
    switch (name) {
      case 'local':
        return labelled((label) => this.local(label));
      case 'include': {
        const includes = this.includes();
        const bare = includes.size === 1 ? includes.get('') : undefined;
        return bare?.file.asValue() ?? labelled((label) => includes.get(label)?.file.asValue());
      }
      case 'dependency':
        return labelled((label) => this.child?.dependency(label) ?? this.dependency(label));
      case 'feature':
        return labelled((label) => this.child?.feature(label) ?? this.feature(label));
      default:
        return name === 'values' ? this.unit.values : undefined;
    }
  }

  /** An attribute such as `inputs`, or a block such as `terraform`, merged with those of its includes. */
  setting(name: string): Value {
    return this.merged(
      (file) => file.own(name),
      // These hold lists that add up, whatever the strategy.
      name === 'dependencies' || name === 'terraform' ? mergeDeep : undefined,
    );
  }

  /** The blocks of a type, such as `generate` or `dependency`, by label. */
  labelled(type: string): Map<string, Setting> {
    const all = new Map<string, Setting>();
    for (const { file, isDeep } of this.layers())
      for (const [label, setting] of file.ownLabelled(type)) {
        const earlier = isDeep ? all.get(label)?.value : undefined;
        all.set(label, { ...setting, value: mergeDeep(earlier ?? null, setting.value) });
      }
    return all;
  }

  /** The folder of the unit that a path in `dependency` or `dependencies` names. */
  unitAt(path: Value | undefined): string | undefined {
    if (typeof path !== 'string') return undefined;
    return resolve(this.folder, path.endsWith('.hcl') ? dirname(path) : path);
  }

  /** As `include` and `read_terragrunt_config` expose it. */
  private asValue(): Value {
    return new Structure(this.path, (key) => {
      const name = String(key);
      if (name === 'locals') return this.allLocals();
      if (name === 'dependency')
        return new Structure(name, (label) => present(this.dependency(String(label))));
      if (name !== 'generate') return this.setting(name);
      return new Map(Array.from(this.labelled(name), ([label, { value }]) => [label, value]));
    });
  }

  private local(name: string): Value | undefined {
    const attribute = this.locals.get(name);
    return attribute && this.known.get(`local.${name}`, () => evaluate(attribute.value, this));
  }

  private allLocals(): Value {
    return new Map(Array.from(this.locals.keys(), (name) => [name, this.local(name) ?? null]));
  }

  private dependency(label: string): Value | undefined {
    const block = this.labelled('dependency').get(label)?.value;
    if (!isMap(block)) return undefined;
    const folder = this.unitAt(block.get('config_path'));
    const isMocked = block.get('skip_outputs') === true || block.get('enabled') === false;
    const real = folder === undefined ? CYCLIC : this.unit.outputsOf(folder);
    return new Map([...block, ['outputs', isMocked ? (block.get('mock_outputs') ?? null) : real]]);
  }

  private feature(label: string): Value | undefined {
    const block = this.labelled('feature').get(label)?.value;
    return isMap(block) ? new Map([['value', block.get('default') ?? null]]) : undefined;
  }

  private own(name: string): Value {
    return this.known.get(name, () => {
      const [block] = this.blocks(name);
      const written = this.syntax.body.attributes.get(name)?.value;
      if (block) return this.valueOf(block.body);
      return written ? this.inParts(written) : null;
    });
  }

  /** Takes a map apart, so that what is unknown, such as a file of secrets, leaves the rest known. */
  private inParts(map: Expression): Value {
    if (map.kind === 'name' && map.name === 'local') return this.allLocals();
    if (map.kind === 'call' && map.name === 'merge' && !map.expandsLast)
      return map.parameters.map((each) => this.inParts(each)).reduce(mergeShallow, null);
    if (map.kind !== 'object') return evaluate(map, this);
    const entries = new Map<string, Value>();
    for (const { key, value } of map.items) {
      if (key.kind !== 'literal') return evaluate(map, this);
      entries.set(String(key.value), evaluate(value, this));
    }
    return entries;
  }

  private ownLabelled(type: string): [string, Setting][] {
    const { syntax: file } = this;
    const attribute = file.body.attributes.get(type);
    const entries = attribute && this.own(type);
    return [
      ...Array.from(isMap(entries) ? entries : [], ([label, value]): [string, Setting] => [
        label,
        { value, file, start: attribute?.start ?? 0 },
      ]),
      ...this.blocks(type).map(({ labels: [label = ''], body, start }): [string, Setting] => [
        label,
        { value: this.known.get(`${type} ${label}`, () => this.valueOf(body)), file, start },
      ]),
    ];
  }

  private valueOf(body: Body): Value {
    return new Map(Array.from(namesIn(body), (name) => [name, memberOf(body, name, this) ?? null]));
  }

  private merged(read: (file: ConfigFile) => Value, always?: typeof mergeDeep): Value {
    return this.includesToMerge().reduceRight(
      (own, { file, strategy }) =>
        (always ?? (strategy === 'deep' ? mergeDeep : mergeShallow))(read(file), own),
      (always ?? mergeShallow)(read(this), this.autoinclude ? read(this.autoinclude) : null),
    );
  }

  /** The included files, this one and its autoinclude, each with how it is laid over those before it. */
  private layers(): { file: ConfigFile; isDeep: boolean }[] {
    const includes = this.includesToMerge();
    return [...includes.map(({ file }) => file), this, this.autoinclude ?? []]
      .flat()
      .map((file, at) => ({
        file,
        isDeep: includes[at - 1]?.strategy === 'deep',
      }));
  }

  private includesToMerge(): Include[] {
    return [...this.includes().values()].filter(({ strategy }) => strategy !== 'no_merge');
  }

  private includes(): ReadonlyMap<string, Include> {
    if (this.includesByLabel) return this.includesByLabel;
    // Set first, since an include's own path may call a function that asks for the includes.
    const includes = (this.includesByLabel = new Map<string, Include>());
    for (const {
      labels: [label = ''],
      body,
      start,
    } of this.blocks('include')) {
      const refuse = (problem: string) =>
        new InputError(`${this.syntax.source.at(start)}: ${problem}`);
      if (this.child) throw refuse('Terragrunt lets no included file include another.');
      const given = argumentOf(body, 'path', this);
      if (typeof given !== 'string')
        throw refuse(
          'The path of this include was not found, or is known only when Terragrunt runs.',
        );
      const path = resolve(this.folder, given);
      this.unit.included.add(path);
      const file = new ConfigFile(path, this.unit, this, this.readers);
      includes.set(label, { file, strategy: argumentOf(body, 'merge_strategy', this) });
    }
    return includes;
  }

  private place(): Place {
    return {
      original: this.unit.folder,
      folder: this.folder,
      role: () => this.unit.role(),
      exists: (path) => this.unit.exists(path),
      includedFolder: (label) => {
        const includes = this.child ? undefined : this.includes();
        const [first, second] = includes?.values() ?? [];
        const include = second ? present(includes?.get(label ?? '')) : first;
        return dirname((include?.file ?? this).path);
      },
      readConfig: (path) =>
        this.known.get(`read ${path}`, () => {
          const readers = [...this.readers, this.path];
          if (readers.includes(path) || readers.length > MAX_NESTED_READS)
            throw new InputError(
              `${this.syntax.source.path}: Its read_terragrunt_config never ends.`,
            );
          return new ConfigFile(path, this.unit, undefined, readers).asValue();
        }),
    };
  }

  private blocks(type: string): BlockSyntax[] {
    return blocksIn(this.syntax.body, type);
  }
}

function present<T>(value: T | undefined): T {
  if (value === undefined) throw INVALID;
  return value;
}
