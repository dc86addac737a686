example:
  principal: {manages: [Research]}
business:
  - code: repeated_unit_name
    require: unique([unit.name for unit in output.top.units])
  - code: empty_unit
    require: sum(values(output.top.headcount)) > 0
authorization:
  - code: not_your_unit
    require: output.top.name in principal.manages
