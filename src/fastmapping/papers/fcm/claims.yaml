# What the paper says (Clay et al. 2021, arXiv:2102.02153), and the rule that decides each claim.
# This is the only place where the paper's values stand. A rule is fixed before its run.
# docs/add-a-claim.md explains the fields. These are particular to this paper:
#
#   paper    The paper shows its accuracies only as plots. These are the means in the authors'
#            result files, each of 100 trials.
#   ours     It names a function in statistics.py, with that function's arguments.
#   sources  `tower` stands for whichever world the run trains in. No value or bound from the
#            paper's world judges it: there a claim tests only the direction of an effect.
#            `tower-shuffled` is the fair test.
#   needs    {signal: [encoder]} or {signal: [encoder, concept]} marks a claim that noise could
#            satisfy. It passes only if FCM reads that code above chance, and for an equivalence
#            test by more than the margin.
#
# "About equal" and "no effect" have a margin of 3 points, and "no strong effect" one of 10.

# Figure 6: five shots
- defaults: &five-shots
    sources: [published, tower]
    figure: accuracy
    where: Section 3.2, Figure 6
    unit: points
    needs: &agent {signal: [curious]}
- id: agent-beats-autoencoder
  statement: Concepts are read better from the curious agent than from the autoencoder.
  paper: 9.3
  measured: the agent's mean five-shot accuracy less the autoencoder's
  ours: {difference: [{accuracy: [curious]}, {accuracy: [autoencoder]}]}
  rule: {above: 0}
- id: agent-beats-autoencoder-on-all
  statement: The agent is ahead of the autoencoder on every concept.
  paper: 1.6
  measured: the agent's smallest lead over the concepts
  ours: {least_lead_over_concepts: [autoencoder]}
  rule: {above: 0}
- id: agent-beats-random-on-all
  statement: The agent is ahead of random bits on every concept.
  paper: 4.1
  measured: the agent's smallest lead over the concepts
  ours: {least_lead_over_concepts: [random]}
  rule: {above: 0}
- id: agent-matches-classifier
  statement: The agent's code is read about as well as the supervised classifier's.
  where: Section 5, Figure 6
  paper: -0.7
  measured: the agent's mean five-shot accuracy less the classifier's
  ours: {difference: [{accuracy: [curious]}, {accuracy: [classifier]}]}
  rule: {equal_within: 3}
- id: agent-and-classifier-best
  statement: FCM works best on the agent and the classifier.
  paper: 9.3
  measured: the worse of agent and classifier less the better of autoencoder and random bits
  ours:
    difference:
      - least: [{accuracy: [curious]}, {accuracy: [classifier]}]
      - greatest: [{accuracy: [autoencoder]}, {accuracy: [random]}]
  rule: {above: 0}
- id: key-concepts-hardest
  portable: false
  statement: The key and the key door are the hardest concepts to read from the agent.
  paper: 8.2
  measured: the worst of the other four concepts less the better of these two
  ours: {margin_over_key_concepts: []}
  rule: {above: 0}
- id: own-output-beats-fcm
  statement: The classifier's own output beats FCM on the classifier's code.
  paper: 12.6
  measured: the difference in mean accuracy
  ours:
    difference: [{accuracy: {encoder: classifier, readout: own output}}, {accuracy: [classifier]}]
  rule: {above: 0}
  needs: {signal: [classifier]}

- defaults: &values
    <<: *five-shots
    kind: value
    unit: "%"
    bounds: &range [0, 100]
    needs: {}
    measured: the mean over the concepts
    rule: {recount: 2}
    in_source:
      tower: &other-world
        rule: null
        uncheckable: The paper's value comes from its own world, so it does not judge ours.
- {id: mean-agent, paper: 64.5, ours: {accuracy: [curious]},
   statement: Mean five-shot accuracy on the agent's code.}
- {id: mean-autoencoder, paper: 55.2, ours: {accuracy: [autoencoder]},
   statement: Mean five-shot accuracy on the autoencoder's code.}
- {id: mean-classifier, paper: 65.2, ours: {accuracy: [classifier]},
   statement: Mean five-shot accuracy on the classifier's code.}
- {id: mean-random, paper: 50.4, ours: {accuracy: [random]},
   statement: Mean five-shot accuracy on random bits.}
- {id: mean-own-output, paper: 77.8, ours: {accuracy: {encoder: classifier, readout: own output}},
   statement: Mean accuracy of the classifier's own output.}

- defaults: {<<: *values, sources: [published], measured: the mean over trials}
- id: five-shot
  statement: "Five-shot accuracy: {row}, {heading}."
  ours: {accuracy: {encoder: "{row}", concept: "{column}"}}
  beside:
    - &their-trials "The authors' 100 trials leave their own value uncertain by ±{:.1f}."
    - margin_of_papers_trials: ["{row}", "{column}", shots, 5]
  cells:
    title: Five-shot accuracy
    columns: &concepts [level_door, green_door, key_door, other_door, key, orb]
    rows:
      curious: [74.4, 64.6, 56.4, 65.1, 54.5, 71.9]
      autoencoder: [52.1, 53.1, 54.3, 59.3, 52.9, 59.3]
      classifier: [75.1, 64.2, 60.1, 72.1, 59.7, 60.1]
      random: [50.1, 50.5, 50.4, 50.6, 50.4, 50.1]
- id: own-output
  statement: "Accuracy of the network's own output: {row}, {heading}."
  ours: {accuracy: {encoder: "{row}", concept: "{column}", readout: own output}}
  beside: [*their-trials, {margin_of_papers_trials: ["{row}", "{column}", readout, own output]}]
  cells:
    title: Accuracy of the network's own output
    columns: *concepts
    rows:
      classifier: [88.5, 84.4, 72.2, 85.8, 58.6, 77.4]
- id: level-door
  statement: "Level-door accuracy: {row}, {heading}."
  figure: shots
  where: Figure 7
  ours: {accuracy: {encoder: "{row}", shots: "{column}", concept: level_door}}
  beside: [*their-trials, {margin_of_papers_trials: ["{row}", level_door, shots, "{column}"]}]
  note: >-
    With one or two examples most pairs tie. We break ties at random, and a fixed order of the units
    can move such a value by several points.
  cells:
    title: Level-door accuracy
    columns: &shots [1, 2, 3, 4, 5, 10, 15, 20, 50]
    headings: {1: 1 shot, 2: 2 shots, 3: 3 shots, 4: 4 shots, 5: 5 shots, 10: 10 shots,
               15: 15 shots, 20: 20 shots, 50: 50 shots}
    rows:
      curious: [68.2, 67.4, 70.1, 72.6, 73.8, 77.1, 79.2, 78.7, 80.6]
      autoencoder: [50.4, 50.6, 51.5, 51.8, 52.0, 53.0, 53.3, 53.8, 54.7]
      classifier: [61.9, 69.4, 72.6, 74.8, 75.2, 78.6, 80.0, 81.1, 82.2]
      random: [49.4, 49.8, 49.5, 50.2, 50.2, 50.6, 51.0, 51.2, 52.7]
- id: complexity
  needs: *agent
  statement: "The agent's accuracy: {row}, {heading}."
  figure: parameters
  where: Figure 8B
  ours: {score: [curious, "{row}", pairs, "{column}"]}
  beside: [*their-trials, {margin_of_papers_trials: [curious, "{row}", pairs, "{column}"]}]
  cells:
    title: The agent's accuracy by pattern complexity
    columns: &complexities [1, 2, 3, 4, 5, 10, 15, 20]
    headings: &pairs {1: 1 pair, 2: 2 pairs, 3: 3 pairs, 4: 4 pairs, 5: 5 pairs, 10: 10 pairs,
                      15: 15 pairs, 20: 20 pairs}
    rows:
      level_door: [68.7, 72.2, 73.0, 74.7, 73.9, 73.8, 73.6, 74.6]
      green_door: [62.1, 62.2, 62.6, 61.9, 62.5, 64.6, 63.8, 64.4]
      key_door: [53.3, 55.2, 56.3, 55.8, 55.9, 57.0, 56.0, 57.1]
      other_door: [59.5, 60.8, 63.5, 62.2, 64.0, 63.7, 65.8, 65.3]
      key: [53.6, 54.9, 56.0, 55.8, 54.5, 54.3, 54.1, 54.8]
      orb: [67.0, 71.6, 72.1, 72.6, 73.0, 72.3, 72.0, 71.8]
- id: complexity-score
  needs: *agent
  statement: "The agent's {row} on the level door: {heading}."
  figure: parameters
  where: Figure 8A
  ours: {score: [curious, level_door, pairs, "{column}", "{row}"]}
  rule: {recount: 5} # these scores vary about three times as much between trials as accuracy does
  beside:
    [*their-trials, {margin_of_papers_trials: [curious, level_door, pairs, "{column}", "{row}"]}]
  cells:
    title: The agent's other scores on the level door
    columns: *complexities
    headings: *pairs
    rows:
      precision: [85.3, 80.2, 77.9, 78.1, 78.3, 80.6, 81.0, 82.3]
      recall: [45.6, 59.1, 65.4, 69.4, 67.7, 63.4, 62.1, 62.9]
      f1: [58.2, 67.3, 70.5, 72.9, 71.9, 70.5, 69.7, 70.8]
- id: svm
  needs: *agent
  statement: "Accuracy of a linear SVM: {row}, {heading}."
  figure: readouts
  where: The authors' later analysis, in their repository
  ours: {accuracy: {encoder: "{row}", concept: "{column}", readout: svm}}
  beside: [*their-trials, {margin_of_papers_trials: ["{row}", "{column}", readout, svm]}]
  cells:
    title: Accuracy of a linear SVM
    columns: *concepts
    rows:
      curious: [79.7, 62.3, 59.4, 64.1, 59.7, 69.2]

# Figure 7: the number of examples
- defaults: &on-the-level-door
    <<: *five-shots
    figure: shots
    where: Section 3.2, Figure 7
    needs: {signal: [curious, level_door]}
    portable: false
- id: one-shot-above-chance
  statement: From one example, the agent's level door is significantly above chance.
  measured: its accuracy less that with permuted labels
  ours: {lead_over_chance: [curious, level_door, 1]}
  rule: {above: 0}
- id: more-shots-help-agent
  statement: More examples help the agent on the level door.
  paper: 12.4
  measured: the accuracy from 50 examples less that from one
  ours: {difference: [{accuracy: [curious, level_door, 50]}, {accuracy: [curious, level_door, 1]}]}
  rule: {above: 0}
- id: more-shots-help-autoencoder-slightly
  statement: More examples help the autoencoder slightly on the level door.
  paper: 4.3
  measured: the accuracy from 50 examples less that from one
  ours:
    difference: [{accuracy: [autoencoder, level_door, 50]}, {accuracy: [autoencoder, level_door, 1]}]
  rule: {between: [1, 8]}
  needs: {signal: [autoencoder, level_door]}
  in_source: &direction {tower: {rule: {above: 0}, note: In our world only the direction is tested.}}
- id: agent-ahead-at-all-shots
  statement: On the level door, the agent is far ahead of the autoencoder at every number of examples.
  paper: 16.8
  measured: the agent's smallest lead
  ours: {least_lead_over_shots: [autoencoder, *shots]}
  rule: {above: 10}
  in_source: *direction
- id: own-output-beats-agent
  statement: On the level door, the classifier's own output beats the agent at every number of examples.
  paper: 7.9
  measured: its accuracy less the agent's best
  ours:
    difference:
      - accuracy: {encoder: classifier, concept: level_door, readout: own output}
      - best_over: [shots, *shots]
  rule: {above: 0}

# Figure 8: the two parameters, on the agent
- defaults: {<<: *on-the-level-door, figure: parameters, where: "Section 3.2.1, Figure 8A"}
- id: complexity-has-no-strong-effect
  statement: On the level door, pattern complexity has no strong effect.
  paper: 6.0
  bounds: *range
  measured: the range of the accuracy over all complexities
  ours: &complexity-range {range_over: [pairs, *complexities]}
  rule: {equal_within: 10}
- id: two-pairs-suffice
  statement: On the level door, more than two pairs make no difference.
  paper: 2.5
  bounds: *range
  measured: the largest change in accuracy from two pairs to any larger number
  ours: {largest_change: [pairs, 2, [3, 4, 5, 10, 15, 20]]}
  rule: {equal_within: 3}
  beside:
    - "The paper finds no significant effect, but two means of its 100 trials can differ by {:.1f} points by chance."
    - margin_of_papers_trials:
        {encoder: curious, concept: level_door, sweep: pairs, setting: 2, means: 2}
- id: one-complexity-for-all
  statement: The level door's best complexity serves all concepts.
  where: Section 3.2.1, Figure 8B
  bounds: *range
  measured: the most accuracy that another concept loses with it
  ours: {loss_from_sharing: [pairs, *complexities]}
  rule: {equal_within: 3}
  needs: *agent
- id: one-threshold-for-all
  statement: The level door's best threshold serves all concepts.
  where: Section 3.2.1, Figure 8D
  bounds: *range
  measured: the most accuracy that another concept loses with it
  ours:
    loss_from_sharing:
      - threshold
      # Without 0, at which FCM calls every frame present.
      - &thresholds [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5,
                     0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1]
  rule: {equal_within: 3}
  needs: *agent
  note: &not-f1 >-
    It uses accuracy and not F1, since calling every frame present already gives an F1 of 67%.
- id: threshold-matters-more
  statement: On the level door, FCM is more sensitive to the threshold than to the complexity.
  where: Section 3.2.1, Figures 8A and 8C
  measured: the range of the accuracy over the thresholds above 0, less that over complexities
  ours: {difference: [{range_over: [threshold, *thresholds]}, *complexity-range]}
  rule: {above: 0}
  note: *not-f1
- id: threshold-trades-recall-for-precision
  statement: On the level door, a higher threshold gives more precision and less recall.
  where: Section 3.2.1, Figure 8C
  measured: the smaller of precision's rise and recall's fall, from threshold 0.1 to 0.5
  ours:
    least:
      - difference:
          - score: [curious, level_door, threshold, 0.5, precision]
          - score: [curious, level_door, threshold, 0.1, precision]
      - difference:
          - score: [curious, level_door, threshold, 0.1, recall]
          - score: [curious, level_door, threshold, 0.5, recall]
  rule: {above: 0}
- id: best-threshold
  statement: By F1 on the level door, the best threshold is between 10% and 20%.
  where: Section 3.2.1, Figure 8C
  measured: the best F1 inside that range less the best outside it
  ours:
    difference:
      - best_over: [threshold, [0.1, 0.15, 0.2], f1]
      - best_over: [threshold, [0, 0.05, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5], f1]
  rule: {above: 0}
  beside:
    - "Two means of 100 trials, as the authors had, can differ by {:.1f} points of F1 by chance."
    - margin_of_papers_trials:
        {encoder: curious, concept: level_door, sweep: threshold, setting: 0.1, score: f1, means: 2}
  in_source: {tower: {<<: *other-world, beside: null}}
- id: threshold-barely-moves-key-concepts
  statement: The threshold has little effect on the key and the key door.
  where: Section 3.2.1, Figure 8D
  bounds: *range
  measured: the greater of their two ranges of accuracy over the thresholds above 0
  ours:
    greatest:
      - range_over: [threshold, *thresholds, key]
      - range_over: [threshold, *thresholds, key_door]
  rule: {equal_within: 10}
  needs: *agent
  note: *not-f1

# Section 3.1: the structure of the agent's code
- defaults: {<<: *five-shots, figure: sparsity, where: Section 3.1}
- id: code-is-sparse
  statement: The agent's code is sparse.
  paper: 3.15
  unit: "%"
  bounds: *range
  measured: the share of its units that are active in a test frame
  ours: {measure: [curious, share active (test set)]}
  rule: {below: 25}
  note: The bound is ours. It is half of the share in random bits.
- id: others-are-denser
  statement: The autoencoder's and the classifier's codes are much denser than the agent's.
  unit: times
  measured: the active units of the sparser of the two, divided by the agent's
  ours:
    least:
      - ratio:
          - measure: [autoencoder, mean active (test set)]
          - measure: [curious, mean active (test set)]
      - ratio:
          - measure: [classifier, mean active (test set)]
          - measure: [curious, mean active (test set)]
  rule: {above: 2}
  in_source: {tower: {rule: {above: 1}, note: In our world only the direction is tested.}}
- id: adaptive-threshold-helps-dense-codes
  statement: The adaptive activity threshold helps with the autoencoder and the classifier.
  figure: thresholds
  where: Section 3.1, footnote 4
  measured: >-
    the smaller of their two gains in mean five-shot accuracy over the best fixed threshold, which
    is chosen on other frames since the paper does not give its own
  ours:
    least:
      - tuned_gain: [autoencoder, usual activity, fixed activity]
      - tuned_gain: [classifier, usual activity, fixed activity]
  rule: {above: 0}
  needs: {}
- id: tsne-shows-level-door
  portable: false
  statement: The level door (our reading of "level entry door") is distinct in a t-SNE of the agent's code.
  figure: tsne
  where: Section 3.1, Figure 5
  unit: AUC
  bounds: [0, 1]
  measured: how well a point's 15 nearest neighbours from other episodes predict its label
  ours: {measure: [curious, distinctness of level door]}
  rule: {above: 0.7}
  in_source:
    published:
      uncheckable: &no-run >-
        We have not obtained the 8,400-frame run. Shown instead is the same measure on the authors'
        labelled frames.
- id: tsne-shows-actions
  statement: The most common actions are distinct in a t-SNE of the agent's code.
  figure: tsne
  where: Section 3.1, Figure 5
  unit: AUC
  bounds: [0, 1]
  measured: >-
    how well a point's 15 nearest neighbours from other episodes predict each of the five most
    common actions, on average
  ours: {measure: [curious, distinctness of actions]}
  rule: {above: 0.7}
  in_source: {published: {ours: null, uncheckable: We have not obtained the agent's actions.}}
- id: agent-reaches-level-five
  portable: false
  statement: The curious agent passes level and green doors up to level five, where keys stop it.
  figure: learning
  where: Section 3.2
  paper: 5
  unit: floors
  bounds: [0, 20]
  measured: the mean top floor of whole episodes in unseen towers
  ours: {measure: [curious, top floor]}
  kind: value
  needs: {}
  in_source:
    published: &no-episodes {ours: null, uncheckable: The released encodings come with no episodes.}
    tower: *other-world
- id: agent-climbs
  portable: false
  statement: The curious agent learns to climb the tower.
  figure: learning
  where: Section 3.2
  unit: floors
  measured: its mean top floor in unseen towers, less that of a random policy
  ours: {difference: [{measure: [curious, top floor]}, {measure: [random, top floor]}]}
  rule: {above: 0}
  needs: {}
  in_source: {published: *no-episodes}
- id: policy-explains-concepts
  statement: The agent takes orbs but not keys, and what it has mastered explains what can be read.
  figure: learning
  where: Section 3.2
  unit: ""
  sources: [published]
  needs: {}
  uncheckable: The paper gives no measure of what the policy has mastered, and we have no episodes.
- id: worked-example
  statement: In the worked example the level door has an evidence of 0.66, and the orb is found too.
  kind: value
  figure: detection
  where: Section 2.2, Figure 4
  paper: 0.66
  unit: evidence
  sources: [published]
  needs: {}
  uncheckable: The paper does not say which frames the example used.

- defaults:
    <<: *values
    figure: sparsity
    where: Section 3.1
    unit: units
    rule: null
    measured: its value over the frames of the agent's own test run
- id: mean-active
  statement: On average 8 of the agent's 256 units are active in a frame.
  paper: 8
  bounds: [0, 256]
  ours: {measure: [curious, mean active (own run)]}
  in_source:
    published: {ours: {measure: [curious, mean active (test set)]}, uncheckable: *no-run}
    tower: *other-world
- id: share-active
  statement: On average 3.15% of the agent's units are active in a frame.
  paper: 3.15
  unit: "%"
  bounds: *range
  ours: {measure: [curious, share active (own run)]}
  in_source:
    published: {ours: {measure: [curious, share active (test set)]}, uncheckable: *no-run}
    tower: *other-world
- id: fewest-active
  statement: In the emptiest frame no unit is active.
  paper: 0
  ours: {measure: [curious, fewest active (own run)]}
  in_source:
    published: {ours: {measure: [curious, fewest active (test set)]}, uncheckable: *no-run}
    tower: *other-world
- id: most-active
  statement: In the busiest frame 29 units are active.
  paper: 29
  ours: {measure: [curious, most active (own run)]}
  in_source:
    published: {ours: {measure: [curious, most active (test set)]}, uncheckable: *no-run}
    tower: *other-world
- id: variance-active
  statement: The number of active units has a variance of 13.12.
  paper: 13.12
  unit: units²
  bounds: [0, 16384]
  ours: {measure: [curious, variance of active (own run)]}
  in_source:
    published: {ours: {measure: [curious, variance of active (test set)]}, uncheckable: *no-run}
    tower: *other-world
- id: ever-active
  statement: 91.02% of the units are active in at least one frame.
  paper: 91.02
  unit: "%"
  ours: {measure: [curious, ever active (own run)]}
  in_source:
    published: {ours: {measure: [curious, ever active (test set)]}, uncheckable: *no-run}
    tower: *other-world
- id: busiest-unit
  statement: The most active unit is active in 54.71% of the frames.
  paper: 54.71
  unit: "%"
  bounds: *range
  ours: {measure: [curious, busiest unit (own run)]}
  in_source:
    published: {ours: {measure: [curious, busiest unit (test set)]}, uncheckable: *no-run}
    tower: *other-world

# Our own claims on read-outs and rewards. The authors' later analysis has some of these comparisons.
- defaults: &own {kind: own, sources: [published], figure: readouts, unit: points, needs: *agent}
- id: every-reward-beats-autoencoder
  statement: With any of the three rewards, the agent is read better than the autoencoder.
  measured: the worst agent's mean five-shot accuracy less the autoencoder's
  ours:
    difference:
      - least: [{accuracy: [curious]}, {accuracy: [rewarded]}, {accuracy: [rewarded-curious]}]
      - accuracy: [autoencoder]
  rule: {above: 0}
- id: curiosity-matches-game-reward
  statement: Curiosity alone gives a code no worse than the game's reward does.
  measured: the curious agent's mean five-shot accuracy less the better rewarded agent's
  ours:
    difference:
      - accuracy: [curious]
      - greatest: [{accuracy: [rewarded]}, {accuracy: [rewarded-curious]}]
  rule: {above: -2}
- id: fcm-near-svm
  statement: On the agent, FCM comes close to a linear SVM that is also shown five negatives.
  measured: FCM's mean accuracy less the SVM's
  ours: {difference: [{accuracy: [curious]}, {accuracy: {encoder: curious, readout: svm}}]}
  rule: {equal_within: 3}

# Whether co-activation, the paper's central mechanism, adds anything.
- defaults:
    <<: *own
    figure: orders
    sources: [published, tower]
    measured: >-
      mean five-shot accuracy with pairs less that with single units, each at a threshold that is
      chosen on other frames
- id: pairs-beat-single-units
  statement: On the curious agent, pairs of units are read better than single units.
  ours: &pairs-gain {tuned_gain: [curious, pairs, single units]}
  rule: {above: 0}
- id: single-units-suffice
  statement: On the curious agent, single units are read about as well as pairs.
  ours: *pairs-gain
  rule: {equal_within: 3}
- id: co-activation-helps-somewhere
  statement: On at least one of the paper's three codes, pairs or triplets beat single units.
  measured: the greatest of those six gains in mean five-shot accuracy, with such thresholds
  ours:
    greatest:
      - *pairs-gain
      - tuned_gain: [curious, triplets, single units]
      - tuned_gain: [autoencoder, pairs, single units]
      - tuned_gain: [autoencoder, triplets, single units]
      - tuned_gain: [classifier, pairs, single units]
      - tuned_gain: [classifier, triplets, single units]
  rule: {above: 0}
- id: pairs-help-explorer
  statement: On the explorer, pairs of units are read better than single units.
  ours: {tuned_gain: [explorer, pairs, single units]}
  rule: {above: 0}
  needs: {signal: [explorer]}
  sources: [tower]

# Our own claims on our read-out, `neighbours`. They are about given networks, not their training.
- defaults:
    <<: *own
    figure: methods
    sources: [published, tower]
    needs: {}
    measured: its gain in mean accuracy, averaged over the networks in the figure
    rule: {above: 0}
- id: neighbours-beats-fcm
  statement: From the same five examples and unlabelled frames, our read-out beats FCM, and on the authors' data by over 5 points.
  ours: {mean_gain: [all frames]}
  in_source: {published: {rule: {above: 5}}}
- id: neighbours-loses-on-none
  statement: It loses to FCM on no encoder.
  measured: its smallest gain on the networks in the figure
  ours: {least_gain: [all frames]}
- id: neighbours-on-untouched-encoders
  statement: It gains on the two encoders that played no part in its development.
  measured: its gain, averaged over the rewarded and the rewarded and curious agent
  ours: {mean_gain: [all frames, [rewarded, rewarded-curious]]}
  sources: [published]
- id: neighbours-outside-the-pool
  statement: It gains on frames outside the unlabelled pool.
  ours: {mean_gain: [outside the pool]}
- id: neighbours-half-positive
  statement: It gains when half of the unlabelled frames show the concept.
  ours: {mean_gain: [half positive]}

# Our own claims on our variant, the explorer. They reproduce nothing: its method is not the paper's.
# The controls are the colour histogram, random features, the contrastive code and the autoencoders.
- defaults: &fair {kind: own, sources: [tower-shuffled], figure: controls, unit: points}
- id: explorer-reads-shapes
  statement: Where colour cannot help, concepts are read with over 68% accuracy from the explorer, which gets no labels and no reward from the game.
  unit: "%"
  bounds: *range
  measured: mean five-shot accuracy
  ours: {accuracy: [explorer]}
  rule: {above: 68}
- id: explorer-leads-by-twelve
  statement: In the shuffled tower, the explorer is over 12 points ahead of every control.
  measured: &lead its lead in mean five-shot accuracy over the best control
  ours: {lead_over_controls: [explorer]}
  rule: {above: 12}
- id: histogram-tells-nothing
  statement: A histogram of colours scores under 54% in the shuffled tower.
  unit: "%"
  bounds: *range
  measured: mean five-shot accuracy
  ours: {accuracy: [colour-histogram]}
  rule: {below: 54}
- id: explorer-mean
  portable: false
  statement: In the usual tower, concepts are read with over 75% accuracy from the explorer.
  sources: [tower]
  unit: "%"
  bounds: *range
  measured: mean five-shot accuracy
  ours: {accuracy: [explorer]}
  rule: {above: 75}
- id: explorer-beats-controls
  statement: Concepts are read better from the explorer than from every control.
  sources: [tower-shuffled, tower]
  measured: *lead
  ours: {lead_over_controls: [explorer]}
  rule: {above: 0}
- id: acting-adds
  statement: Acting adds to what watching the same play gives.
  measured: the explorer's mean five-shot accuracy less that of the twin that watches its play
  ours: {difference: [{accuracy: [explorer]}, {accuracy: [replay-explorer]}]}
  rule: {above: 0}
- id: data-adds
  statement: The data that acting gathers gives a better code than random play does.
  measured: the mean five-shot accuracy of the twin that watches the explorer, less the other twin's
  ours: {difference: [{accuracy: [replay-explorer]}, {accuracy: [replay-random]}]}
  rule: {above: 0}
- id: loss-adds
  statement: On the same frames, foreseeing events gives a better code than the controls' losses do.
  measured: the lead of the twin that watches the explorer over the best control
  ours: {lead_over_controls: [replay-explorer]}
  rule: {above: 0}

- defaults: {<<: *fair, figure: other-readouts, sources: [tower-shuffled, tower], rule: {above: 0},
             measured: its lead in mean accuracy over the best control}
- {id: lead-with-tails, ours: {lead_over_controls: [explorer, tails]},
   statement: The explorer leads every control when FCM has the activity rule `tails`.}
- {id: lead-with-neighbours, ours: {lead_over_controls: [explorer, neighbours]},
   statement: The explorer leads every control with the read-out `neighbours`.}
- {id: lead-with-probe, ours: {lead_over_controls: [explorer, full probe]},
   statement: The explorer leads every control with a full linear probe.}

- defaults: {<<: *fair, figure: variants, measured: *lead, rule: {above: 0}}
- {id: lead-without-floor, ours: {lead_over_controls: [explorer-no-floor]},
   statement: "The explorer leads without the floor number, which carries the game's reward."}
- {id: lead-from-pixels, ours: {lead_over_controls: [explorer-pixels]},
   statement: The explorer leads when it observes nothing but pixels.}

- defaults: {kind: own, sources: [tower], figure: variants, unit: "%"}
- id: curious-beats-controls
  statement: Concepts are read better from the paper's curious agent than from every control.
  unit: points
  measured: *lead
  ours: {lead_over_controls: [curious]}
  rule: {above: 0}
- id: explorer-floor-light
  bounds: *range
  portable: false
  statement: With light that varies by floor only, as in Unity, the explorer still scores over 62%.
  measured: mean five-shot accuracy of an explorer that is trained and tested in such towers
  ours: {accuracy: [explorer-floor-light]}
  rule: {above: 62}
- id: explorer-floor-light-climbs
  portable: false
  statement: With such light, the explorer climbs the tower.
  unit: floors
  bounds: [0, 20]
  measured: the mean top floor of whole episodes in unseen towers
  ours: {measure: [explorer-floor-light, top floor]}
  rule: {above: 4}
- id: autoencoder-has-levelled-off
  statement: Training the autoencoder twice as long does not change how well it is read.
  unit: points
  measured: the gain in mean five-shot accuracy over the same setting at the usual length
  ours: {difference: [{accuracy: [autoencoder-long]}, {accuracy: [autoencoder]}]}
  rule: {equal_within: 1}
  needs: {signal: [autoencoder]}

# Our own claims on the built-in tower, and on whether learning in it is real.
- defaults: {kind: own, sources: [tower], figure: accuracy, unit: "%"}
- id: colour-tells-nothing
  bounds: *range
  statement: A frame's mean colour does not give the concepts away.
  measured: five-shot accuracy on a code of the mean colour, for the concept where it is highest
  ours: {best_concept: [mean-colour]}
  rule: {below: 55}
  note: A histogram of its colours is the stronger control.
- id: untrained-is-near-chance
  bounds: *range
  statement: FCM reads nothing from the encoder before it is trained.
  measured: mean five-shot accuracy on the untrained encoder
  ours: {accuracy: [untrained]}
  rule: {below: 55}
- id: classifier-learns
  portable: false
  statement: The classifier recognises the concepts in towers that it never saw.
  bounds: *range
  measured: the balanced accuracy of its own output, averaged over concepts
  ours: {accuracy: {encoder: classifier, readout: own output}}
  rule: {above: 85}
- id: rewarded-beats-untrained
  statement: Training on the game's reward makes the concepts easier to read.
  unit: points
  measured: the rewarded agent's mean five-shot accuracy less the untrained encoder's
  ours: {difference: [{accuracy: [rewarded]}, {accuracy: [untrained]}]}
  rule: {above: 0}
- id: rewarded-agent-climbs
  portable: false
  statement: PPO with the game's reward climbs at least three floors higher than a random policy.
  figure: learning
  unit: floors
  measured: the difference in mean top floor, in the same unseen towers
  ours: {difference: [{measure: [rewarded, top floor]}, {measure: [random, top floor]}]}
  rule: {above: 3}
- id: autoencoder-draws-the-room
  portable: false
  statement: The autoencoder's reconstructions show the room.
  figure: reconstructions
  measured: >-
    the share of squared error that it removes on the test set, against the average frame in each
    frame's own mean colour
  ours: {measure: [autoencoder, variance explained]}
  rule: {above: 50}
