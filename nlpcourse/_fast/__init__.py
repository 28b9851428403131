"""Compiled loops, their data structures, and numerical routines."""
