"""Makes a declaration of each schema that a text holds."""

import re
from bisect import bisect
from collections import defaultdict
from dataclasses import replace

from tree_sitter import Node

from strictlab import limits
from strictlab.errors import InputError
from strictlab.intake.code.declarations import SourceDeclaration, Unchecked, in_line_order
from strictlab.intake.code.zod.evaluator import Evaluator
from strictlab.intake.code.zod.export import ZodExport
from strictlab.intake.code.zod.primitives import Unknown
from strictlab.intake.code.zod.signs import is_shape, is_zod, members_of
from strictlab.intake.code.zod.sites import Site, constant_of, sites_at
from strictlab.intake.code.zod.survey import ScopedNode, survey
from strictlab.intake.code.zod.syntax import NAMES, TRANSPARENT, ZodSource, bare, word
from strictlab.intake.code.zod.values import Type, known

_UNNAMED = "Schema"
_STRUCTURE = re.compile(r"\bz(?:od)?\s*\.\s*(?:object|strictObject|looseObject|discriminatedUnion)\b")
_DECLARED = re.compile(r"\b(?:const|let|var)\s+([\w$]+)")


class ZodReader:
    def __init__(self, text: str) -> None:
        self._source = ZodSource(text)
        self._places, changed = survey(self._source)
        self._evaluator = Evaluator(self._source, changed)
        self._found: list[tuple[SourceDeclaration, Node | None]] = []
        self._covered: list[tuple[int, int]] = []
        """The ranges of bytes that hold schemas already found, in order."""
        self._other_reads: set[int] = set()
        """Where a name is read for something other than a schema, as in `User.parse(data)`."""

    def declarations(self) -> list[SourceDeclaration]:
        for place in self._places:
            if not self._is_covered(place.node):
                for site in sites_at(place):
                    self._add(site)
        for place in self._places:
            if not self._is_covered(place.node) and place.node.id not in self._evaluator.visited:
                self._add_loose(place)
        self._found.sort(key=lambda each: each[0].span.start)
        used = self._used()
        return [replace(each, is_used=index in used) for index, (each, _) in enumerate(self._found)]

    def _is_covered(self, node: Node) -> bool:
        at = bisect(self._covered, node.start_byte, key=lambda each: each[0])
        return at > 0 and node.end_byte <= self._covered[at - 1][1]

    def _cover(self, node: Node) -> None:
        extent = node.start_byte, node.end_byte
        self._covered.insert(bisect(self._covered, extent), extent)

    def _used(self) -> set[int]:
        """The declarations that an outermost one is built from. Two that only use each other are both outermost."""
        spans = [declaration.span for declaration, _ in self._found]
        uses: dict[int | None, set[int]] = defaultdict(set)
        for index, (_, constant) in enumerate(self._found):
            if constant is None:
                continue
            for offset in self._evaluator.readers.get(constant.id, set()) - self._other_reads:
                at = bisect(spans, offset, key=lambda span: span.start) - 1
                user = at if at >= 0 and offset < spans[at].end else None
                uses[user].add(index)
        inner = set().union(*uses.values())
        pending = [user for user in uses if user not in inner]
        used: set[int] = set()
        while pending:
            reached = uses[pending.pop()] - used
            used |= reached
            pending.extend(reached)
        return used

    def _add_loose(self, place: ScopedNode) -> None:
        """A schema with no name of its own: a bare expression, or an argument of a function that we do not know."""
        node = place.node
        if node.is_error:
            if _STRUCTURE.search(word(node)):
                declared = _DECLARED.findall(word(node))
                name = declared[-1] if declared else _UNNAMED
                self._found.append((SourceDeclaration(name, self._source.span(node), self._source.broken(node)), None))
                self._cover(node)
            return
        around = place.outer
        while around and around.node.type in TRANSPARENT:
            around = around.outer
        is_alone = around is not None and around.node.type in ("expression_statement", "export_statement")
        if node.type == "object" and is_shape(node, place.scope) and not any(sites_at(place)):
            if is_alone or self._is_unread_shape(place):
                self._add(Site(place, place.name, node))
        elif node.type == "call_expression" and (is_alone or self._is_structure(node)) and is_zod(node, place.scope):
            self._add(Site(place, place.name, node))

    def _is_structure(self, node: Node) -> bool:
        span = self._source.span(node)
        return bool(_STRUCTURE.search(self._source.text, span.start, min(span.end, span.start + 200)))

    def _is_unread_shape(self, place: ScopedNode) -> bool:
        """A constant with a tool's arguments, as MCP takes them, and not a collection of whole schemas."""
        binding = place.scope.find(place.name)
        if binding is None or binding.code is None or bare(binding.code) != place.node:
            return False
        members = members_of(place.node).values()
        if binding.name.id in self._evaluator.readers or not all(is_zod(each, place.scope) for each in members):
            return False
        return not all(self._is_structure(each) or each.type in NAMES for each in members)

    def _discard(self, site: Site) -> None:
        """A constant that is no schema may still hold one, as in `z.object({...}).parse(data)`."""
        self._other_reads.add(self._source.span(site.code).start)
        node = bare(site.code)
        while node.children:
            self._evaluator.visited.discard(node.id)
            node = bare(node.children[0])

    def _add(self, site: Site) -> None:
        source, span = self._source, self._source.span(site.place.node)
        name, unknown_name = self._text(site, site.given_name, "the name")
        description, unknown_description = self._text(site, site.description, "the description")
        declaration = SourceDeclaration(
            name or site.name or _UNNAMED,
            span,
            False,
            is_tool=site.is_tool,
            description=description,
            strict=site.strict,
            constant=constant_of(site),
        )
        schema = None
        try:
            schema = self._schema(site)
            if schema is None:
                self._discard(site)
                return
            export = ZodExport(schema, source)
            unchecked = in_line_order([*export.unchecked, *unknown_name, *unknown_description])
            declaration = replace(declaration, schema=export.schema, spans=export.spans, unchecked=unchecked)
        except InputError as error:
            declaration = replace(declaration, schema=error)
        except RecursionError:
            declaration = replace(declaration, schema=source.error(span, limits.NESTING.breach))
        except Unknown:
            declaration = replace(declaration, schema=source.unknown(site.code))
        if site.constant is not None and schema is None and not is_zod(site.code, site.place.scope):
            self._discard(site)
            return
        self._found.append((declaration, site.constant))
        self._cover(site.code)

    def _schema(self, site: Site) -> Type | None:
        place, span = site.place, self._source.span(site.code)
        if place.is_broken or (place.outer and place.outer.is_broken) or (site.constant and place.node.has_error):
            raise self._source.broken(place.node if place.node.has_error else self._source.root)
        if site.constant is not None:
            binding = place.scope.find(site.name)
            # Its readers must get this very value, for recursion to be seen.
            if binding is not None and binding.code == site.code:
                value = self._evaluator.bound(binding)
            else:
                value = self._evaluator.value(site.code, place.scope)
            return value if isinstance(value, Type) else None
        value = {} if site.takes_nothing else self._evaluator.value(site.code, place.scope)
        if isinstance(value, dict):
            value = Type("object", span, shape=value)
        if not isinstance(value, Type):
            raise Unknown
        if site.is_list:
            elements = Type("array", span, inner=(known(span, value),))
            return Type("object", span, shape={"elements": known(span, elements)})
        is_declared = bare(site.code).type in NAMES
        if is_declared and not site.is_tool and site.given_name is None:
            return None
        return value

    def _text(self, site: Site, node: Node | None, label: str) -> tuple[str, list[Unchecked]]:
        """A name or a description. The schema does not need it, so one that cannot be known is only noted."""
        if node is None:
            return "", []
        try:
            value = self._evaluator.value(node, site.place.scope)
        except (InputError, RecursionError):
            value = None
        if isinstance(value, str):
            return value, []
        return "", [Unchecked(label, self._source.line(self._source.span(node)))]
