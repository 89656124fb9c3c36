# Every kind of step: active customers with money to spend who do not subscribe yet.
# sluice filter examples/customers.csv --spec examples/upsell.yaml
filter:
  - status = active
  - column: age
    op: ge
    value: 21
  - sql: balance > 500 OR year(joined) = 2024
  - keys: subscribers.csv # beside this file
    key: id=customer_id
    exclude: true
