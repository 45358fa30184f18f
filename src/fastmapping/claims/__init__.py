"""The engine that gives each claim its verdict. It knows no paper.

A paper lists its claims in a YAML file (`definitions`). Each claim names a measure, and a rule
that the measure must meet (`rules`). The paper's `Evidence` turns the measure's name into an
`Estimate`, and `verdicts.judge` applies the rule. docs/verdicts.md explains the statistics.
"""
