id INT
