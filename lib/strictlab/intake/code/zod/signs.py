"""Tell by its looks whether an expression is a schema, even if its value cannot be known."""

from tree_sitter import Node

from strictlab import limits
from strictlab.intake.code.zod import builders
from strictlab.intake.code.zod.scopes import ZodBinding, ZodScope, is_zod_module
from strictlab.intake.code.zod.syntax import FUNCTIONS, NAMES, bare, parts, unquoted, word

FORMAT_MAKERS = {"zodResponseFormat", "zodTextFormat"}
CONVERTERS = {"zodSchema", "zodToJsonSchema", "toJSONSchema"}
_TAKERS = FORMAT_MAKERS | CONVERTERS | {"zodOutputFormat", "betaZodOutputFormat", "zodResolver"}
# What a schema is used for, as against how one is built.
_USES = set(
    "parse safeParse parseAsync safeParseAsync spa encode decode safeEncode safeDecode toJSONSchema isOptional "
    "isNullable registry config setErrorMap prettifyError treeifyError flattenError formatError implement".split()
)


def is_zod(node: Node, scope: ZodScope, depth: int = 0) -> bool:
    node, calls = bare(node), []
    if depth > limits.NESTING.maximum:
        return False
    while node.type in ("call_expression", "member_expression") and node.children:
        if node.type == "call_expression":
            calls.append(node)
        node = bare(node.children[0])
    called = [callee_of(each) for each in calls]
    if _USES.intersection(called):
        return False
    if node.type == "ternary_expression":
        return any(is_zod(each, scope, depth + 1) for each in parts(node)[1:])
    if node.type not in NAMES:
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
        return any(is_zod_module(unquoted(each)) for each in arguments)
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


def is_shape(node: Node, scope: ZodScope) -> bool:
    """Whether this is an object of schemas, without `z.object` around it."""
    node = bare(node)
    binding = scope.find(word(node)) if node.type in NAMES else None
    if binding is None or binding.code is None or bare(binding.code).type != "object":
        return node.type == "object" and any(is_zod(each, scope) for each in members_of(node).values())
    if binding.looks_like_shape is None:
        binding.looks_like_shape = is_shape(binding.code, binding.scope)
    return binding.looks_like_shape


def members_of(node: Node) -> dict[str, Node]:
    members = {}
    for member in parts(node):
        value = member.child_by_field_name("value")
        if member.type == "pair" and value is not None:
            members[unquoted(member.child_by_field_name("key"))] = value
        elif member.type == "shorthand_property_identifier":
            members[word(member)] = member
    return members


def written(node: Node, scope: ZodScope) -> Node:
    """The code of a constant, in place of its name."""
    node = bare(node)
    binding = scope.find(word(node)) if node.type in NAMES else None
    return bare(binding.code) if binding and binding.code else node


def callee_of(call: Node) -> str:
    callee = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    return word(callee and (callee.child_by_field_name("property") or callee))
