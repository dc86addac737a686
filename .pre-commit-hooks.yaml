- id: strictlab-check
  name: strictlab check
  description: Find what OpenAI, Anthropic and Gemini refuse in schemas and tool lists.
  entry: strictlab check
  language: python
  files: '(^|[/._-])(schema|tools)\.(json|ya?ml)$'
  # One run, so that the findings of all the files are grouped together.
  require_serial: true
