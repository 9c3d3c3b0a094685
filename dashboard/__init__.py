"""The dashboard."""

import pima_models.cli  # noqa: F401  (its limit on threads holds under `streamlit run` too)
