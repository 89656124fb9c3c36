- target_table: shipped_orders
  select_exp:
    - order_id
    - placed
    - upper(country) AS country
    - quantity * price AS total
  where_clause:
    - status = 'shipped'
    - country IN ('DE', 'FR', 'US')

- target_table: large_orders
  select_exp: [order_id, email, quantity * price AS total]
  where_clause: total >= 500 AND status <> 'cancelled'
