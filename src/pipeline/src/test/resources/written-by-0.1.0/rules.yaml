expect_or_drop: {third: id % 3 != 0}
