"""Runs a homework notebook and its tests. `nlpcourse check` and the grader both use this.

code, sheet, align, steps     a cell's statements, a homework, and what to run of a submission
launcher, process, reach      a fresh process for the student's code, and its limits
worker, shell, witness        what runs in that process
session, stand_in, examiner   the student's code, and the tests that use `check`, from outside it
faults, notes, outcome        what went wrong, in data and in words
judge                         all of these together: a score and a message for each test
"""
