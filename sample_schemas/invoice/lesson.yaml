summary: Line items and a total, to the cent. The total must equal the sum exactly.
opens_with:
  output: '{"number": "INV-204", "issued": "2027-01-04", "due": "2027-02-03", "items": [{"name": "Pencil", "quantity": 3, "unit_price": 1.1}, {"name": "Clip", "quantity": 1, "unit_price": 0.2}], "total": 3.51}'
  intent: '{"number": "INV-204", "issued": "2027/01/04", "due": "2027-02-03", "items": [{"name": "Pencil", "quantity": 3, "unit_price": 1.1}, {"name": "Clip", "quantity": 1, "unit_price": 0.2}], "total": 3.5}'
  prefix: '{"number": "INV-204", "issued": "2027-13'
steps:
  - title: Money is exact
    text: In floats, 3 × 1.1 + 0.2 is 3.5000000000000004. The gates use decimals, so this passes.
    set: {page: gates, output: '{"number": "INV-204", "issued": "2027-01-04", "due": "2027-02-03", "items": [{"name": "Pencil", "quantity": 3, "unit_price": 1.1}, {"name": "Clip", "quantity": 1, "unit_price": 0.2}], "total": 3.5}'}
    expect: {verdict: pass}
  - title: One cent out
    text: No tolerance hides it, and the working shows each line.
    set: {page: gates}
    expect: {stopped_at: business, code: total_is_not_the_sum}
  - title: Where does a log fail?
    text: The same gates run over many outputs, and the charts show which layer and which field to fix first.
    set: {page: gates, gates_view: log}
    expect: {worst_field: /total}
