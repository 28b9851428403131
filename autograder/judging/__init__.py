"""Runs and scores one submission."""
