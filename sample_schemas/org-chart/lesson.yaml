summary: Recursion, a map, a tuple and a tagged union, which are the shapes that vendors like least.
opens_with:
  output: '{"top": {"name": "Research", "lead": {"kind": "vacant", "badge": 17}, "office": ["North", 2], "headcount": {"engineer": 4}, "units": []}}'
  intent: '{"top": {"name": "Research", "lead": {"kind": "employee", "badge": 17}, "office": ["North", 2], "headcount": {"engineer": 4}, "units": []}}'
  prompt: The top unit is Research, led by the employee with badge 17. It sits in the North building on floor 2, has 4 engineers and no units below it.
  prefix: '{"top": {"name": "Research", "lead": {"kind": "v'
steps:
  - title: A map that is not emptied
    text: OpenAI and Anthropic take no maps or tuples. They travel in another shape, and restore brings them back.
    set: {page: vendors}
    expect: {refused_by: [openai, anthropic]}
  - title: Decode in the shape that was sent
    text: Under OpenAI's rules the map is written as entries. Restored, it is the value that was meant.
    set: {page: decode, decode_target: openai}
    expect: {verdict: pass, changed: null}
  - title: The branch that was meant
    text: The tag says vacant, so the errors are that branch's, and not a list of all that failed.
    set: {page: gates}
    expect: {stopped_at: schema, code: missing_field}
