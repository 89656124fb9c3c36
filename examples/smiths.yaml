# sluice filter examples/customers.csv --spec examples/smiths.yaml
filter:
  where:
    - "age > 18"
    - "status = active"
    - "region in [North, South, East]"
    - "name contains Smith"
