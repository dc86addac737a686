"""The Streamlit layer. Nothing else in the package imports Streamlit, pandas or Altair."""
