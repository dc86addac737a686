"""The ways in which source declares a schema or hands one to an SDK."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tree_sitter import Node

from strictlab.intake.code.declarations import ZodConstant
from strictlab.intake.code.zod.scopes import ZodScope
from strictlab.intake.code.zod.signs import CONVERTERS, FORMAT_MAKERS, callee_of, is_shape, is_zod, members_of, written
from strictlab.intake.code.zod.survey import ScopedNode
from strictlab.intake.code.zod.syntax import FUNCTIONS, NAMES, bare, parts, unquoted, word

_TOOL_KEYS = ("inputSchema", "input_schema", "parameters", "paramsSchema", "args", "input")
_SCHEMA_KEYS = (*_TOOL_KEYS, "schema", "outputSchema", "outputType", "responseFormat", "element")
_TOOL_MAKERS = set(
    "tool dynamicTool createTool defineTool registerTool addTool zodFunction zodResponsesFunction betaZodTool "
    "DynamicStructuredTool".split()
)
_OUTPUT_MAKERS = {"generateObject", "streamObject", "useObject"}
_STRINGS = ("string", "template_string", "binary_expression")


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


def constant_of(site: Site) -> ZodConstant | None:
    name = site.constant or bare(site.code)
    if site.is_list or site.takes_nothing or name.type not in NAMES:
        return None
    return ZodConstant(word(name), is_shape(site.code, site.place.scope))


def _unconverted(node: Node) -> Node:
    node = bare(node)
    if node.type == "call_expression" and callee_of(node) in CONVERTERS and parts(node.children[-1]):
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
    callee, arguments = callee_of(place.node), parts(place.node.children[-1])
    if callee in FORMAT_MAKERS and len(arguments) > 1:
        yield Site(place, place.name, arguments[0], given_name=arguments[1])
    elif callee == "tool" and len(arguments) > 1:
        yield from _of_mcp_tool(place, *arguments[:-1])


def _of_mcp_tool(place: ScopedNode, name: Node, *middle: Node) -> Iterator[Site]:
    """MCP's `tool(name, description?, shape?, annotations?, handler)`."""
    description, is_named = None, written(name, place.scope).type in _STRINGS
    if middle:
        first = written(middle[0], place.scope)
        is_last_two = len(middle) > 1 and first.type != "object" and not is_zod(first, place.scope)
        if first.type in _STRINGS or is_last_two:
            description, middle = middle[0], middle[1:]
    site = Site(place, place.name, name, given_name=name, description=description, is_tool=True)
    if middle and not any(key.endswith("Hint") for key in members_of(middle[0])):
        yield replace(site, code=middle[0])
    elif is_named:
        yield replace(site, takes_nothing=True)


def _in_options(place: ScopedNode) -> Iterator[Site]:
    """An object such as `{ name, description, inputSchema }`, which may be the argument of a call."""
    members, scope = members_of(place.node), place.scope
    name = members.get("name") or members.get("id") or members.get("schemaName")
    description = members.get("description") or members.get("schemaDescription")
    whole, callee = place, ""
    if place.outer and place.outer.node.type == "arguments" and place.outer.outer:
        whole = place.outer.outer
        callee, first = callee_of(whole.node), parts(place.outer.node)[0]
        if callee == "registerTool" and first != place.node:
            name = first
    is_expected = callee in _TOOL_MAKERS or callee in _OUTPUT_MAKERS
    others = [value for key, value in members.items() if key not in _SCHEMA_KEYS]
    if not is_expected and others and all(is_zod(each, scope) for each in others):
        # A shape, with a property that happens to be called `schema` or `parameters`.
        return
    site = Site(whole, place.name, place.node, given_name=name, description=description)
    has_spread = any(each.type == "spread_element" for each in parts(place.node))
    if callee in _TOOL_MAKERS and description and not has_spread and members.keys().isdisjoint([*_TOOL_KEYS, "schema"]):
        yield replace(site, code=description, is_tool=True, takes_nothing=True)
        return
    for key in _schema_keys(members, callee, is_described=description is not None):
        code = _unconverted(members[key])
        if _is_built(code, scope) or (is_expected and _may_be_a_schema(code, scope)):
            yield replace(
                site,
                name="" if place.name in _SCHEMA_KEYS else place.name,
                code=code,
                is_tool=key in _TOOL_KEYS or (key == "schema" and callee in _TOOL_MAKERS),
                is_list=key == "element" or unquoted(members.get("output")) == "array",
                strict=_flag(callee, members, scope),
            )


def _schema_keys(members: dict[str, Node], callee: str, *, is_described: bool) -> list[str]:
    ruled_out = []
    if not is_described:
        ruled_out += ["args", "input"]
    if members.keys() & _TOOL_KEYS:
        # What a tool returns is not sent to the model as a schema.
        ruled_out.append("outputSchema")
    if callee != "array":
        ruled_out.append("element")
    return [key for key in _SCHEMA_KEYS if key in members and key not in ruled_out]


def _is_built(code: Node, scope: ZodScope) -> bool:
    return is_zod(code, scope) or is_shape(code, scope) or "z." in word(written(code, scope))[:20]


def _may_be_a_schema(code: Node, scope: ZodScope) -> bool:
    """Enough where an SDK expects one: a name from elsewhere, an empty shape or a helper's result."""
    code = bare(code)
    if code.type == "object":
        return not parts(code)
    if code.type == "call_expression":
        return callee_of(code) != "jsonSchema"
    return written(code, scope).type in (*NAMES, "member_expression")


def _flag(callee: str, members: dict[str, Node], scope: ZodScope) -> bool | None:
    """A flag that only running the code would give may be true, so it counts as that."""
    if "strict" in members:
        return word(written(members["strict"], scope)) != "false"
    is_openai_agents_tool = callee == "tool" and members.keys() >= {"name", "parameters"}
    return True if is_openai_agents_tool or callee in ("zodFunction", "zodResponsesFunction") else None
