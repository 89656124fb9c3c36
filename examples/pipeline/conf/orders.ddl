order_id BIGINT,
placed DATE,
email STRING,
country STRING,
status STRING,
quantity INT,
price DECIMAL(8,2)
