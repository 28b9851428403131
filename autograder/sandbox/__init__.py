"""Confines the process that runs a student's code, so that it can reach nothing else."""
