# For reviewers: one seed at 84x84, on two cores. These are config.yaml's values, unchanged.
{}
