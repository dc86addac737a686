"""The drafts that Strictlab reads."""

import re
from enum import StrEnum

from strictlab.jsondata.values import Json


class Draft(StrEnum):
    """Newest first."""

    V2020 = "2020-12"
    V2019 = "2019-09"
    V7 = "draft-07"
    V6 = "draft-06"
    V4 = "draft-04"

    @property
    def uri(self) -> str:
        if self.ignores_ref_siblings:
            return f"http://json-schema.org/{self}/schema#"
        return f"https://json-schema.org/draft/{self}/schema"

    @property
    def ignores_ref_siblings(self) -> bool:
        return self.startswith("draft")


_METASCHEMA = re.compile(rf"https?://json-schema\.org/(?:draft/)?({'|'.join(Draft)})/(?:schema|meta/[\w-]+)")


def draft_of(uri: Json) -> Draft | None:
    """The draft whose metaschema this URI points at or into."""
    match = _METASCHEMA.match(uri) if isinstance(uri, str) else None
    return Draft(match[1]) if match else None
