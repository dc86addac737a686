"""Google Gemini."""

from strictlab.vendors.gemini.replies import BATCH_LINE, ENDINGS, FORMATS, VERTEX_BATCH_LINE
from strictlab.vendors.gemini.requests import APIS, SDK
from strictlab.vendors.gemini.spelling import SPELLING
from strictlab.vendors.gemini.targets import GEMINI, GEMINI_OPENAPI
from strictlab.vendors.vendor import Vendor, phrasebook_of

VENDOR = Vendor(
    (GEMINI, GEMINI_OPENAPI),
    APIS,
    FORMATS,
    ENDINGS,
    SDK,
    (BATCH_LINE, VERTEX_BATCH_LINE),
    spelling=SPELLING,
    phrasebook=phrasebook_of(__name__),
)
