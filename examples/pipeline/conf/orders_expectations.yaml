expect:
  has_email: email IS NOT NULL
expect_or_drop:
  fits_schema: _rescued_data IS NULL
  positive_quantity: quantity > 0
expect_or_fail:
  has_id: order_id IS NOT NULL
# These describe bad rows. Such a row stays in the table, and is copied to quarantine.
expect_or_quarantine:
  suspicious_price: price > 5000
