# As laptop, with three seeds and all three kinds of reward.
seeds: [0, 1, 2]
agent_steps: {rewarded_curious: 500_000}
projection: {frames: 8400}
