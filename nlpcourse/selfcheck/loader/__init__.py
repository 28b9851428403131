"""Runs a homework notebook and its tests. `nlpcourse check` and the grader both use this.

code → sheet → align    what a cell says, what the homework asks, and what to run of a submission
launcher → process      a fresh process for the student's code, and its limits
worker, witness         what runs in that process
session, examiner       the student's code, and the tests that use `check`, seen from outside it
judge                   all of these together: a score and a message for each test
"""
