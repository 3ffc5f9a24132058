// The one syntax tree. Native syntax and JSON syntax both parse into it.
import type { SourceFile } from './source-file';

/** Offsets into the file's text; `end` is the first one after the node. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface FileSyntax {
  readonly source: SourceFile;
  readonly language: 'hcl' | 'json';
  readonly body: Body;
  /** In order, each with its `#`, `//` or `/*`. JSON has none: its `"//"` is `Body.remarks`. */
  readonly comments: readonly Span[];
}

/** The span of a block's body includes its braces. */
export interface Body extends Span {
  readonly attributes: Attributes;
  /** Set where the other attributes are known to refer to nothing. */
  readonly nonConstants?: Attributes;
  readonly blocks: readonly BlockSyntax[];
  /** The value of a JSON body's `"//"` property. */
  readonly remarks?: unknown;
}

/** By name, in the order in which they are written. */
export interface Attributes {
  get(name: string): Attribute | undefined;
  has(name: string): boolean;
  keys(): Iterable<string>;
  values(): Iterable<Attribute>;
}

/** Of several with one name, the last stays. */
export function byName(attributes: readonly Attribute[]): Map<string, Attribute> {
  return new Map(attributes.map((attribute) => [attribute.name, attribute]));
}

export interface Attribute extends Span {
  readonly name: string;
  readonly value: Expression;
}

/**
 * JSON does not tell a nested block from an object. There, the blocks that the language itself
 * defines (`lifecycle`, `dynamic`, `provisioner` and so on) are blocks, and so is an object that
 * holds a `dynamic`. Any other is an attribute whose value is an object or a tuple of objects.
 */
export interface BlockSyntax extends Span {
  readonly type: string;
  readonly labels: readonly string[];
  readonly body: Body;
}

export type BinaryOperator =
  '||' | '&&' | '==' | '!=' | '<' | '<=' | '>' | '>=' | '+' | '-' | '*' | '/' | '%';

/** Within a JSON string, only the outermost node's span is one of the file. */
export type Expression = Span & Form;

type Form =
  /** Also a string or heredoc that has nothing to interpolate. */
  | { readonly kind: 'literal'; readonly value: string | number | boolean | null }
  /**
   * Its parts are literals, interpolations, and the `conditional` and `join` that directives become.
   * One that is a single interpolation has that value, whatever its type.
   */
  | { readonly kind: 'template'; readonly parts: readonly Expression[]; readonly text: string }
  /** `text` is all that stands between `${` and `}`, as a template's is all between its quotes. */
  | { readonly kind: 'interpolation'; readonly inner: Expression; readonly text: string }
  /** `%{ for }`: the strings of a tuple, put end to end. */
  | { readonly kind: 'join'; readonly items: Expression }
  | { readonly kind: 'tuple'; readonly items: readonly Expression[] }
  /** A bare key is a literal. */
  | { readonly kind: 'object'; readonly items: readonly ObjectItem[] }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'attribute'; readonly target: Expression; readonly name: string }
  /** Also the older `list.0`. */
  | { readonly kind: 'index'; readonly target: Expression; readonly key: Expression }
  /** `each` is what follows the `*`, as steps from an `item`. */
  | { readonly kind: 'splat'; readonly target: Expression; readonly each: Expression }
  | { readonly kind: 'item' }
  | {
      readonly kind: 'call';
      /** With its namespace, as in `provider::azurerm::parse_resource_id`. */
      readonly name: string;
      readonly parameters: readonly Expression[];
      readonly expandsLast: boolean;
    }
  | { readonly kind: 'unary'; readonly operator: '!' | '-'; readonly operand: Expression }
  | {
      readonly kind: 'binary';
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
  | {
      readonly kind: 'conditional';
      readonly condition: Expression;
      readonly whenTrue: Expression;
      readonly whenFalse: Expression;
    }
  | {
      readonly kind: 'for';
      readonly keyName?: string;
      readonly valueName: string;
      readonly collection: Expression;
      /** Set when the result is an object. */
      readonly key?: Expression;
      readonly value: Expression;
      readonly groups: boolean;
      readonly condition?: Expression;
    };

export interface ObjectItem {
  readonly key: Expression;
  readonly value: Expression;
}
