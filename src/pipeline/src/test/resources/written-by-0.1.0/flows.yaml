- data_flow_id: 1
  source_format: cloudFiles
  source_details:
    source_path_dev: in
    source_schema_path: schema.ddl
  bronze_database_dev: db
  bronze_table: raw
  bronze_table_properties: {delta.checkpointInterval: 1}
  bronze_data_quality_expectations_json_dev: rules.yaml
  bronze_quarantine_table: bad
  silver_database_dev: db
  silver_table: clean
  silver_partition_columns: odd
  silver_table_properties: {delta.appendOnly: true}
  silver_transformation_json_dev: silver.yaml
