"""Verdicts on what a source states in words.

`registry` reads and judges a file of statements, and `checks` says what a check is. The general
checks are `figure`, `identity` and `inequality`. A subject's own are in its folder `checks/`.
"""
