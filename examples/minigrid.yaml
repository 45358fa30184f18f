# The run in MiniGrid that docs/add-a-world.md reports. All else is as in `laptop`, and was not tuned here.
world: minigrid_world:world
papers: [fcm]
seeds: [5, 6, 7]
agent_steps: {curious: 200_000, explorer: 200_000, rewarded: 200_000}
fair_test: {contrastive: also} # which trains this control in your world too
