"""`fastmapping instructions battery`: one learner beside people, outside the workflow."""
