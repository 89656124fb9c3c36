{target_table: clean, select_exp: [id, id % 2 AS odd]}
