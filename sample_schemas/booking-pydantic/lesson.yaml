summary: Pydantic source, with a dict that OpenAI refuses and a validator that no schema shows.
opens_with:
  output: '{"room": "double", "arrives": "2027-03-01", "leaves": "3 March", "guests": [], "extras": {}}'
  intent: '{"room": "twin", "arrives": "2027-03-01", "leaves": "2027-03-03", "guests": [], "extras": {"cot": 1}}'
  prefix: '{"room": "d'
steps:
  - title: Start from the source
    text: The classes are parsed and never run. Each finding is marked on the line that caused it, with the change to make in Pydantic.
    set: {page: vendors}
    expect: {refused_by: [openai, anthropic]}
  - title: A validator is not in the schema
    text: This stay ends before it begins. Neither the vendor nor gate 2 sees the validator, and the pass says so.
    set:
      page: gates
      output: '{"room": "double", "arrives": "2027-03-03", "leaves": "2027-03-01", "guests": [], "extras": {}}'
    expect: {verdict: pass}
  - title: The same check as a rule
    text: Written as a business rule, the check runs at gate 3.
    set:
      page: gates
      output: '{"room": "double", "arrives": "2027-03-03", "leaves": "2027-03-01", "guests": [], "extras": {}}'
      rules: |
        business:
          - code: ends_before_it_begins
            require: output.leaves > output.arrives
            feedback: The day of leaving must be later than the day of arrival.
            at: /leaves
    expect: {stopped_at: business, code: ends_before_it_begins}
