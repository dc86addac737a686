"""The ways in which source declares a schema or hands one to an SDK."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from strictlab import limits
from strictlab.intake.code.declarations import ZodConstant
from strictlab.intake.code.zod import builders
from strictlab.intake.code.zod.scopes import ZodBinding, ZodScope, is_zod_module
from strictlab.intake.code.zod.survey import ScopedNode
from strictlab.intake.code.zod.syntax import FUNCTIONS, bare, parts, word

_TOOL_KEYS = ("inputSchema", "input_schema", "parameters", "paramsSchema", "args", "input")
_OUTPUT_KEYS = ("schema", "outputSchema", "outputType", "responseFormat", "element")
_TOOL_MAKERS = set(
    "tool dynamicTool createTool defineTool registerTool addTool zodFunction zodResponsesFunction betaZodTool "
    "DynamicStructuredTool".split()
)
_OUTPUT_MAKERS = {"generateObject", "streamObject", "useObject"}
_FORMATS = {"zodResponseFormat", "zodTextFormat"}
_CONVERTERS = {"zodSchema", "zodToJsonSchema", "toJSONSchema"}
_TAKERS = _FORMATS | _CONVERTERS | {"zodOutputFormat", "betaZodOutputFormat", "zodResolver"}
_NAMES = ("identifier", "shorthand_property_identifier")
_STRINGS = ("string", "template_string", "binary_expression")
# What a schema is used for, as against how one is built.
_USES = set(
    "parse safeParse parseAsync safeParseAsync spa encode decode safeEncode safeDecode toJSONSchema isOptional "
    "isNullable registry config setErrorMap prettifyError treeifyError flattenError formatError implement".split()
)


@dataclass
class Site:
    place: ScopedNode
    name: str
    code: Node
    """The expression for the schema."""
    constant: Node | None = None
    given_name: Node | None = None
    description: Node | None = None
    is_tool: bool = False
    is_list: bool = False
    """Whether the AI SDK asks for an array of this schema."""
    strict: bool | None = None
    takes_nothing: bool = False
    """A tool with no schema. `code` is then any part of its declaration."""


def is_zod(node: Node, scope: ZodScope, depth: int = 0) -> bool:
    """Whether an expression looks as if it builds a schema, even if its value cannot be known."""
    node, calls = bare(node), []
    if depth > limits.NESTING.maximum:
        return False
    while node.type in ("call_expression", "member_expression") and node.children:
        if node.type == "call_expression":
            calls.append(node)
        node = bare(node.children[0])
    called = [_callee(each) for each in calls]
    if _USES.intersection(called):
        return False
    if node.type == "ternary_expression":
        return any(is_zod(each, scope, depth + 1) for each in parts(node)[1:])
    if node.type not in _NAMES:
        return False
    binding = scope.find(word(node))
    if word(node) in ("z", "zod") or (binding and binding.library):
        return bool(calls) or depth > 0
    if binding and binding.code and binding.code.type != "object":
        is_uncalled = bare(binding.code).type in FUNCTIONS and not calls
        return not is_uncalled and _holds_zod(binding, binding.code, depth)
    if not calls:
        return False
    arguments = parts(calls[-1].children[-1])
    if called[-1] == "require":
        return any(is_zod_module(word(each).strip("\"'")) for each in arguments)
    if called[-1] == word(node):
        # A function from another file may change the schema that it is given, as in `withId(z.object({...}))`.
        return called[-1] not in _TAKERS and any(is_zod(each, scope, depth + 1) for each in arguments[:1])
    # A schema from another file, as in `Base.extend({ id: z.string() })`.
    if called[-1] in ("extend", "merge", "pick", "omit", "partial") and set(called) <= builders.NAMES:
        return "schema" in word(node).lower() or any("z." in word(each) for each in arguments)
    return False


def _holds_zod(binding: ZodBinding, code: Node, depth: int) -> bool:
    """Whether a constant is a schema, or a function that returns one."""
    if binding.looks_like_zod is None:
        binding.looks_like_zod = False
        code = bare(code).child_by_field_name("body") or code
        for statement in parts(code)[-1:]:
            if statement.type == "return_statement" and parts(statement):
                code = parts(statement)[0]
        binding.looks_like_zod = is_zod(code, binding.scope, depth + 1)
    return binding.looks_like_zod


def members_of(node: Node) -> dict[str, Node]:
    members = {}
    for member in parts(node):
        value = member.child_by_field_name("value")
        if member.type == "pair" and value is not None:
            members[word(member.child_by_field_name("key")).strip("\"'")] = value
        elif member.type == "shorthand_property_identifier":
            members[word(member)] = member
    return members


def _written(node: Node, scope: ZodScope) -> Node:
    """The code of a constant, in place of its name."""
    node = bare(node)
    binding = scope.find(word(node)) if node.type in _NAMES else None
    return bare(binding.code) if binding and binding.code else node


def is_shape(node: Node, scope: ZodScope) -> bool:
    """Whether this is an object of schemas, without `z.object` around it."""
    node = bare(node)
    binding = scope.find(word(node)) if node.type in _NAMES else None
    if binding is None or binding.code is None or bare(binding.code).type != "object":
        return node.type == "object" and any(is_zod(each, scope) for each in members_of(node).values())
    if binding.looks_like_shape is None:
        binding.looks_like_shape = is_shape(binding.code, binding.scope)
    return binding.looks_like_shape


def constant_of(site: Site) -> ZodConstant | None:
    name = site.constant or bare(site.code)
    if site.is_list or site.takes_nothing or name.type not in _NAMES:
        return None
    return ZodConstant(word(name), is_shape(site.code, site.place.scope))


def _callee(call: Node) -> str:
    callee = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    return word(callee and (callee.child_by_field_name("property") or callee))


def _unconverted(node: Node) -> Node:
    node = bare(node)
    if node.type == "call_expression" and _callee(node) in _CONVERTERS and parts(node.children[-1]):
        return parts(node.children[-1])[0]
    return node


def sites_at(place: ScopedNode) -> Iterator[Site]:
    node = place.node
    if node.type == "variable_declarator":
        name, code = node.child_by_field_name("name"), node.child_by_field_name("value")
        if name and code and name.type == "identifier" and bare(code).type not in FUNCTIONS:
            yield Site(place, word(name), code, constant=name)
    elif node.type == "object":
        yield from _in_options(place)
    elif node.type == "call_expression":
        yield from _in_arguments(place)


def _in_arguments(place: ScopedNode) -> Iterator[Site]:
    callee, arguments = _callee(place.node), parts(place.node.children[-1])
    if callee in _FORMATS and len(arguments) > 1:
        yield Site(place, place.name, arguments[0], given_name=arguments[1])
    elif callee == "tool" and len(arguments) > 1:
        yield from _of_mcp_tool(place, *arguments[:-1])


def _of_mcp_tool(place: ScopedNode, name: Node, *middle: Node) -> Iterator[Site]:
    """MCP's `tool(name, description?, shape?, annotations?, handler)`."""
    description, is_named = None, _written(name, place.scope).type in _STRINGS
    if middle:
        first = _written(middle[0], place.scope)
        is_last_two = len(middle) > 1 and first.type != "object" and not is_zod(first, place.scope)
        if first.type in _STRINGS or is_last_two:
            description, middle = middle[0], middle[1:]
    site = Site(place, place.name, name, given_name=name, description=description, is_tool=True)
    if middle and not any(key.endswith("Hint") for key in members_of(middle[0])):
        yield replace(site, code=middle[0])
    elif is_named:
        yield replace(site, takes_nothing=True)


def _in_options(place: ScopedNode) -> Iterator[Site]:
    members, scope = members_of(place.node), place.scope
    callee, name, whole = "", members.get("name") or members.get("id") or members.get("schemaName"), place
    if place.outer and place.outer.node.type == "arguments" and place.outer.outer:
        whole = place.outer.outer
        callee, first = _callee(whole.node), parts(place.outer.node)[0]
        if callee == "registerTool" and first != place.node:
            name = first
    is_known = callee in _TOOL_MAKERS | _OUTPUT_MAKERS
    description = members.get("description") or members.get("schemaDescription")
    others = [value for key, value in members.items() if key not in _TOOL_KEYS + _OUTPUT_KEYS]
    if not is_known and others and all(is_zod(each, scope) for each in others):
        # A shape, with a property that happens to be called `schema` or `parameters`.
        return
    has_spread = any(each.type == "spread_element" for each in parts(place.node))
    if callee in _TOOL_MAKERS and description and not has_spread and members.keys().isdisjoint([*_TOOL_KEYS, "schema"]):
        yield Site(
            whole, place.name, description, given_name=name, description=description, is_tool=True, takes_nothing=True
        )
        return
    for key in (*_TOOL_KEYS, *_OUTPUT_KEYS):
        if key not in members or (key in ("args", "input") and not description):
            continue
        code = _unconverted(members[key])
        is_elsewhere = _written(code, scope).type in (*_NAMES, "member_expression")
        is_built = is_zod(code, scope) or is_shape(code, scope) or "z." in word(_written(code, scope))[:20]
        is_empty = bare(code).type == "object" and not parts(bare(code))
        is_helper = bare(code).type == "call_expression" and _callee(bare(code)) != "jsonSchema"
        if not is_built and not (is_known and (is_elsewhere or is_empty or is_helper)):
            continue
        is_tool = key in _TOOL_KEYS or (key == "schema" and callee in _TOOL_MAKERS)
        if key == "outputSchema" and members.keys() & _TOOL_KEYS:
            # What a tool returns is not sent to the model as a schema.
            continue
        is_list = key == "element" or word(members.get("output")).strip("\"'") == "array"
        if key == "element" and callee != "array":
            continue
        label = "" if place.name in _TOOL_KEYS + _OUTPUT_KEYS else place.name
        yield Site(
            whole,
            label,
            code,
            given_name=name,
            description=description,
            is_tool=is_tool,
            is_list=is_list,
            strict=_flag(callee, members, scope),
        )


def _flag(callee: str, members: dict[str, Node], scope: ZodScope) -> bool | None:
    """A flag that only running the code would give may be true, so it counts as that."""
    if "strict" in members:
        return word(_written(members["strict"], scope)) != "false"
    is_openai_agents_tool = callee == "tool" and members.keys() >= {"name", "parameters"}
    return True if is_openai_agents_tool or callee in ("zodFunction", "zodResponsesFunction") else None
