import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("deep", settings.get_profile("quick"), derandomize=False, max_examples=4_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
