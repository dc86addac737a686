"""Anthropic, and Bedrock as one of its hosts."""

from strictlab.vendors.anthropic import bedrock
from strictlab.vendors.anthropic.replies import BATCH_LINE, ENDINGS, MESSAGES
from strictlab.vendors.anthropic.requests import APIS, SDK
from strictlab.vendors.anthropic.targets import ANTHROPIC, ANTHROPIC_5_6
from strictlab.vendors.vendor import Vendor, phrasebook_of

VENDOR = Vendor(
    (ANTHROPIC, ANTHROPIC_5_6),
    APIS,
    (MESSAGES, bedrock.CONVERSE),
    ENDINGS | bedrock.ENDINGS,
    SDK,
    (BATCH_LINE, bedrock.BATCH_LINE),
    bedrock.failure_in,
    phrasebook=phrasebook_of(__name__),
)
