# As laptop, with three seeds, all three kinds of reward, and the RNNs trained at full length.
seeds: [0, 3, 4] # 1 and 2 were used in tuning
agent_steps: {rewarded_curious: 900_000}
projection: {frames: 8400}
instructions: {participants: 2000}
rnn: {presentations: 10_000, control: {seeds: 5}}
