"""OpenAI."""

from strictlab.vendors.openai.replies import BATCH_LINE, ENDINGS, FORMATS, failure_in
from strictlab.vendors.openai.requests import APIS, SDK
from strictlab.vendors.openai.targets import OPENAI, OPENAI_FT
from strictlab.vendors.vendor import Vendor, phrasebook_of

VENDOR = Vendor(
    (OPENAI, OPENAI_FT), APIS, FORMATS, ENDINGS, SDK, (BATCH_LINE,), failure_in, phrasebook=phrasebook_of(__name__)
)
