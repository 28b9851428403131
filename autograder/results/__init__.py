"""What grading leaves behind: the gradebook, the records, pages and tables."""
