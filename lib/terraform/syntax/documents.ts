// Terraform's JSON syntax as a program holds it: plain values, with no file.
import { isList, isObject, type Json, type JsonObject, property } from '../json';
import { isReserved, JsonReader } from './json';
import { VALUES } from './json-forms';
import { SourceFile } from './source-file';
import { isTemplate } from './templates';
import type { Attribute, Attributes, Body, FileSyntax } from './tree';

/** A string that is no valid template is left for Terraform to refuse. */
export function syntaxOfDocument(name: string, document: Json): FileSyntax {
  return new DocumentReader(new SourceFile(name, ''), VALUES, false).file(document);
}

/** Most arguments are constants that no rule reads, so a constant becomes syntax only on demand. */
class DocumentReader extends JsonReader<Json> {
  protected override body(type: string, object: JsonObject): Body {
    const code: Record<string, Json | undefined> = {};
    for (const name of Object.keys(object))
      if (isReserved(type, name) || !isConstant(object[name])) code[name] = object[name];
    const { attributes: nonConstants, blocks, remarks, start, end } = super.body(type, code);
    const attributes = new DocumentAttributes(this, object, code, nonConstants);
    return { attributes, nonConstants, blocks, remarks, start, end };
  }
}

class DocumentAttributes implements Attributes {
  /** @param code the members of `object` that have been read already */
  constructor(
    private readonly reader: DocumentReader,
    private readonly object: JsonObject,
    private readonly code: JsonObject,
    private readonly nonConstants: Attributes,
  ) {}

  get(name: string): Attribute | undefined {
    const json = property(this.object, name);
    if (json === undefined) return undefined;
    if (Object.hasOwn(this.code, name)) return this.nonConstants.get(name);
    return { name, value: this.reader.expression(json, 'text'), start: 0, end: 0 };
  }

  has(name: string): boolean {
    if (property(this.object, name) === undefined) return false;
    return !Object.hasOwn(this.code, name) || this.nonConstants.has(name);
  }

  keys(): string[] {
    return Object.keys(this.object).filter((name) => this.has(name));
  }

  values(): Attribute[] {
    return Object.keys(this.object)
      .map((name) => this.get(name))
      .filter((each) => each !== undefined);
  }
}

function isConstant(json: Json | undefined): boolean {
  if (typeof json === 'string') return !isTemplate(json);
  if (isList(json)) return json.every(isConstant);
  if (!isObject(json)) return true;
  for (const key of Object.keys(json))
    if (key === 'dynamic' || isTemplate(key) || !isConstant(json[key])) return false;
  return true;
}
