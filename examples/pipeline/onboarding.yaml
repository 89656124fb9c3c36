# Orders arrive as CSV files, are checked on their way into bronze, and fan out to two silver tables.
#   ./sluice run examples/pipeline/onboarding.yaml --env dev --warehouse warehouse

- data_flow_id: orders
  data_flow_group: shop
  source_format: cloudFiles
  source_details:
    source_path_dev: landing/orders
    source_path_prod: s3://shop-landing/orders
    source_schema_path: conf/orders.ddl
    source_metadata:
      select_metadata_cols:
        source_file: _metadata.file_name

  bronze_database_dev: shop_bronze
  bronze_table: orders
  bronze_reader_options:
    cloudFiles.format: csv
  bronze_data_quality_expectations_json_dev: conf/orders_expectations.yaml
  bronze_quarantine_table: orders_quarantine

  silver_database_dev: shop_silver
  silver_table: shipped_orders
  silver_partition_columns: country
  silver_transformation_json_dev: conf/transformations.yaml

# With no source of its own, this flow reads the bronze table that it names.
- data_flow_id: large_orders
  data_flow_group: shop
  bronze_database_dev: shop_bronze
  bronze_table: orders

  silver_database_dev: shop_silver
  silver_table: large_orders
  silver_transformation_json_dev: conf/transformations.yaml
