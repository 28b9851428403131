"""The pages of `autograder mark`: one question, student after student."""
