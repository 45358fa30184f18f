# As laptop, with three seeds and all three kinds of reward.
seeds: [0, 3, 4] # 1 and 2 were used in tuning
agent_steps: {rewarded_curious: 900_000}
projection: {frames: 8400}
