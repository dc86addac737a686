example:
  principal: {manages: [Research]}
business:
  - code: repeated_unit_name
    require: unique([unit.name for unit in output.top.units])
    feedback: Each unit directly under the top one needs a name of its own. List no unit twice.
  - code: empty_unit
    require: sum(values(output.top.headcount)) > 0
    feedback: The headcount of the top unit must add up to at least one person.
authorization:
  - code: not_your_unit
    require: output.top.name in principal.manages
