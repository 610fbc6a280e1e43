"""What a teacher hands out: problems, and sheets of them."""
