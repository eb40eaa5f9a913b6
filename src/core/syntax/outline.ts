// The declarations of a source file, by its grammar where there is one, and otherwise by its indentation.
import type { Node } from "@vscode/tree-sitter-wasm";
import { loadParser } from "./parser";
import { outlineByShape, withComments, type Declaration, type Outline } from "./shape";

const GRAMMARS = {
  javascript: "js mjs cjs jsx",
  typescript: "ts mts cts",
  tsx: "tsx",
  python: "py pyi",
  go: "go",
  rust: "rs",
  java: "java",
  "c-sharp": "cs",
  cpp: "c h cc cpp cxx hh hpp hxx",
  ruby: "rb rake",
  php: "php",
};

/** The types of node that matter, in all of the grammars together. */
const NODE_TYPES = {
  function: `function_declaration generator_function_declaration function_signature method_definition method_signature
    abstract_method_signature function_definition method_declaration method_elem constructor_declaration function_item
    function_signature_item macro_definition method singleton_method local_function_statement preproc_function_def
    arrow_function function_expression func_literal lambda_expression closure_expression do_block anonymous_function`,
  type: `class_declaration abstract_class_declaration interface_declaration type_alias_declaration enum_declaration
    class_definition type_spec type_alias struct_item enum_item trait_item type_item union_item impl_item class module
    struct_specifier class_specifier enum_specifier union_specifier type_definition record_declaration
    struct_declaration trait_declaration annotation_type_declaration delegate_declaration`,
  value: `variable_declarator public_field_definition field_definition property_signature enum_assignment pair
    assignment assignment_expression const_spec var_spec field_declaration const_item static_item enum_variant
    enum_constant enumerator enum_member_declaration property_declaration const_element property_element preproc_def
    declaration short_var_declaration let_declaration accessibility_modifier`,
  import: `import_statement import_from_statement import_spec import_declaration use_declaration using_directive
    preproc_include namespace_use_declaration`,
};

const KINDS = new Map(
  Object.entries(NODE_TYPES).flatMap(([kind, types]) =>
    types.split(/\s+/).map((type) => [type, kind as keyof typeof NODE_TYPES] as const),
  ),
);
const BY_EXTENSION = new Map(
  Object.entries(GRAMMARS).flatMap(([grammar, extensions]) => extensions.split(" ").map((it) => [it, grammar])),
);
/** A longer file takes seconds to parse. */
const MOST_PARSED_LINES = 20_000;

export function grammarOf(path: string): string | undefined {
  return BY_EXTENSION.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}

export async function outlineOf(path: string, lines: string[]): Promise<Outline> {
  const grammar = grammarOf(path);
  const root = grammar && lines.length <= MOST_PARSED_LINES && (await loadParser(grammar))(lines.join("\n"));
  if (!root) {
    return outlineByShape(lines);
  }
  const outline: Outline = { declarations: [], imports: [] };
  let functionEnd = 0;

  for (const found of root.descendantsOfType([...KINDS.keys()])) {
    // `private name` in a constructor's parameters declares a field.
    const isField = found?.type === "accessibility_modifier";
    const node = isField ? found.parent : found;
    if (!node?.isNamed || node.id === root.id || (isField && !node.type.endsWith("parameter"))) {
      continue;
    }
    const kind = KINDS.get(node.type) ?? "value";
    const line = node.startPosition.row + 1;
    const end = Math.max(line, node.endPosition.row + Number(node.endPosition.column > 0));
    const isLocal = node.startIndex < functionEnd && !isField;
    if (kind === "function") {
      functionEnd = Math.max(functionEnd, node.endIndex);
    }

    if (kind === "import" || (kind === "value" && /\brequire\(/.test(lines[end - 1] ?? ""))) {
      outline.imports.push({ start: line, end });
    } else if (!isMention(node, isLocal)) {
      const declaration: Declaration = { kind, name: nameOf(node), start: withComments(lines, line), line, end };
      outline.declarations.push({ ...declaration, isLocal: isLocal && !/^\s*(self\.|@)\w+ =/.test(node.text) });
    }
  }
  return outline;
}

/** `struct point p;` names a struct without declaring it, and an object in a function declares nothing for others. */
function isMention(node: Node, isLocal: boolean): boolean {
  return node.type.endsWith("_specifier")
    ? !node.childForFieldName("body")
    : isLocal && (node.type === "pair" || node.type === "assignment_expression");
}

/** Empty for a function that has none. C wraps a name in declarators, and an assignment may name a path to it. */
function nameOf(node: Node): string {
  const fields = ["name", "declarator", "property", "key", "left", "pattern"];
  const inner = fields.map((field) => node.childForFieldName(field)).find(Boolean);
  if (!inner) {
    return /^(const|property)_element$/.test(node.type) ? (/\w+/.exec(node.text)?.[0] ?? "") : "";
  }
  return inner.type.endsWith("declarator")
    ? nameOf(inner) || (/\w+/.exec(inner.text)?.[0] ?? "")
    : (/([\w$]+)[?!'"]?$/.exec(inner.text)?.[1] ?? "");
}
