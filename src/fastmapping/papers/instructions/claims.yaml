# What the paper says (Lake, Linzen and Baroni 2019, arXiv:1901.04587), and the rule that decides
# each claim. This is the only place where its values stand. A rule is fixed before its run.
# docs/add-a-claim.md explains the fields. These are particular to this paper:
#
#   paper  The paper gives the values of Figures 2 and 4 only as plots. Here they are worked out
#          from the counts that the authors released.
#   ours   It names a row of tables/instructions/measures.csv, by who and measure.
#   needs  `people` marks a model that is fitted to the authors' data. `full_length` marks a claim
#          that needs the networks to train as long as the paper's did.

# The default rule allows for the paper's rounding.
- defaults: &people {unit: "%", rule: {recount: 0.05}, sources: [published], where: "Experiment 1, Results"}
- id: mean-accuracy
  kind: value
  statement: People average 84.3% correct on the three functions.
  figure: curriculum
  paper: 84.3
  ours: {measure: [people, accuracy functions]}
  uncheckable: >-
    It is a mean over participants, and the released responses have no participant ids. The
    nearest figure pools all responses.
- {id: fep, figure: curriculum, paper: 88.0, ours: {measure: [people, accuracy fep]},
   statement: 'People learn Function 1 (fep, three times) from two examples.'}
- {id: blicket, figure: curriculum, paper: 83.3, ours: {measure: [people, accuracy blicket]},
   statement: 'People learn Function 2 (blicket, alternation) from two examples.'}
- {id: kiki, figure: curriculum, paper: 86.4, ours: {measure: [people, accuracy kiki]},
   statement: 'People learn Function 3 (kiki, reversal) from two examples.'}
- {id: compositions, figure: curriculum, paper: 76.0, ours: {measure: [people, accuracy compositions]},
   statement: People compose the functions in new ways.}
- {id: six-words, figure: curriculum, paper: 72.5, ours: {measure: [people, accuracy six words]},
   statement: People follow instructions longer than any that they studied.}
- {id: one-to-one-errors, figure: curriculum, paper: 24.4, ours: {measure: [people, one-to-one errors]},
   statement: Many errors translate word by word.,
   measured: 'errors as long as the instruction, with each primitive translated in place'}
- {id: iconic-errors, figure: curriculum, paper: 23.3, ours: {measure: [people, iconic errors]},
   statement: Many errors with Function 3 keep its arguments in order.,
   measured: errors on instructions with kiki that give both arguments unreversed}
- id: excluded-in-1
  kind: value
  where: Experiment 1, Methods
  statement: Five of 30 participants missed catch trials, and 13% of the other test phases were left out.
  figure: curriculum
  paper: 13
  uncheckable: Only the responses that were kept are released.
- id: item
  statement: Accuracy on “{column}”.
  figure: curriculum
  ours: {measure: [people, "accuracy {column}"]}
  where: Figure 2
  same_file: true
  note: &from-counts >-
    The paper has this only in a figure, and its value here is worked out from the released counts,
    so this checks only our reading of the files.
  cells:
    title: Accuracy on each test item
    columns:
      - zup fep
      - dax blicket zup
      - zup blicket lug
      - wif kiki zup
      - zup kiki dax
      - lug kiki wif blicket zup
      - zup fep kiki lug
      - wif kiki zup fep
      - zup blicket zup kiki zup fep
      - zup blicket wif kiki dax fep
    rows: {"": [88.0, 87.5, 79.2, 86.4, 86.4, 65.0, 85.0, 85.0, 75.0, 70.0]}

- defaults: {<<: *people, where: "Experiment 2, Results"}
- {id: exclusivity-strict, figure: trials, paper: 81.8, ours: {measure: [people, exclusivity strict]},
   statement: Most people give a new word the one unused colour.}
- {id: exclusivity, figure: trials, paper: 90.9, ours: {measure: [people, exclusivity 2 0]},
   statement: More still give it some meaning other than the known word's.}
- {id: concatenation, figure: trials, paper: 93.9, ours: {measure: [people, concatenation]},
   statement: People concatenate meanings in order without ever being shown how.}
- {id: conflict, figure: trials, paper: 50.0, ours: {measure: [people, conflict one-to-one]},
   statement: 'When exclusivity and one-to-one conflict, people are evenly split.',
   measured: responses with the known words in place and one symbol for the new word}
- id: counter-evidence-weakens
  statement: Mutual exclusivity declines with the number of contradictory examples.
  figure: exclusivity
  unit: points
  measured: its fall from no contradictions to two, averaged over the pools
  ours: {measure: [people, exclusivity lost to counter-evidence]}
  rule: {above: 0}
- id: pool-size-weakens
  statement: Mutual exclusivity declines with the size of the pool.
  figure: exclusivity
  unit: points
  measured: its fall from a pool of two to one of six, averaged over the contradictions
  ours: {measure: [people, exclusivity lost to pool size]}
  rule: {above: 0}
- id: counter-evidence-coefficient
  statement: Contradictory examples are a significant predictor in a logistic mixed model.
  figure: exclusivity
  paper: 1.76
  unit: log-odds
  ours: {measure: [people, logit counter-evidence]}
  uncheckable: &no-ids >-
    A mixed model needs participant ids, which were not released. The nearest figure is from a plain
    logit. A positive sign fits a model of violations, though the paper's text speaks of consistency.
- id: pool-size-coefficient
  statement: Pool size is a significant predictor in that model.
  figure: exclusivity
  paper: 2.05
  unit: log-odds
  ours: {measure: [people, logit pool size]}
  uncheckable: *no-ids
- id: cell
  statement: Mutual exclusivity at pool size {column[0]} and counter-evidence {column[2]}.
  figure: exclusivity
  ours: {measure: [people, "exclusivity {column}"]}
  where: Figure 4
  same_file: true
  note: *from-counts
  cells:
    title: Responses that keep exclusivity, by pool size and counter-evidence
    columns: [2 0, 2 1, 2 2, 6 0, 6 1, 6 2]
    rows: {"": [90.9, 72.7, 68.2, 81.8, 54.5, 40.9]}
- id: excluded-in-2
  kind: value
  where: Experiment 2, Methods
  statement: Six of 28 participants missed a catch trial.
  figure: trials
  paper: 6
  unit: people
  uncheckable: The catch trials, and the responses of those who missed one, are not released.

- defaults: {<<: *people, where: "Experiment 3, Results"}
- {id: free-all-three, figure: trials, paper: 58.6, ours: {measure: [people, free all three]},
   statement: 'With nothing to study, most people follow all three biases.',
   measured: 'participants who give each word its own single colour, in order'}
- {id: free-concatenation, figure: trials, paper: 79.3, ours: {measure: [people, free concatenation]},
   statement: More still concatenate consistent meanings.,
   measured: participants for whom some lexicon gives all seven responses}
- {id: free-exclusivity, figure: trials, paper: 95.7, ours: {measure: [people, free exclusivity]},
   statement: Nearly all of those give no two words one meaning.}

# The networks
- defaults: {unit: "%", sources: [models]}
- id: networks-fail-to-generalise
  statement: Sequence-to-sequence networks fail to generalise from the study items.
  figure: networks
  where: &rnns Experiment 1, Recurrent neural networks
  measured: &best >-
    the mean test accuracy of the best architecture and width, on fresh seeds if it has any. The
    interval allows for its being the best of several
  ours: {measure: [networks, best test accuracy]}
  rule: {below: 25}
  note: The bound is ours. It is about a third of what people score.
  needs: {full_length: true}
- id: networks-fail
  statement: No sequence-to-sequence network generalises better than 2.5%.
  figure: networks
  where: *rnns
  paper: 2.5
  measured: *best
  ours: {measure: [networks, best test accuracy]}
  rule: {below: 2.5}
  beside:
    - "On the first seeds alone, which is the paper's measure, the best mean is {:.1f}%."
    - measure: [networks, best first mean]
  needs: {full_length: true}
- id: untrained-lstm-arbitrary
  statement: An untrained network responds arbitrarily in the free-form task (two layers).
  where: Experiment 3, Results
  figure: biases
  measured: networks for which some lexicon gives all seven responses
  ours: {measure: [lstm, free concatenation]}
  rule: {below: 10}
- id: untrained-attention-arbitrary
  statement: An untrained network responds arbitrarily in the free-form task (with attention).
  where: Experiment 3, Results
  figure: biases
  measured: networks for which some lexicon gives all seven responses
  ours: {measure: [attention, free concatenation]}
  rule: {below: 10}
- {id: lstm-learns-study, kind: own, figure: networks, ours: {measure: [lstm, study accuracy]},
   rule: {above: 90}, statement: The full-size two-layer network learns the study items.}
- {id: attention-learns-study, kind: own, figure: networks, ours: {measure: [attention, study accuracy]},
   rule: {above: 90}, statement: The full-size network with attention learns the study items.}
- {id: lstm-learns-large-set, kind: own, figure: networks, ours: {measure: [lstm, large-set accuracy]},
   rule: {above: 95},
   statement: 'Given thousands of examples, the two-layer network generalises.'}
- {id: attention-learns-large-set, kind: own, figure: networks, ours: {measure: [attention, large-set accuracy]},
   rule: {above: 95},
   statement: 'Given thousands of examples, the network with attention generalises.'}

# Our learners
- {id: rules-solves-experiment-1, kind: own, figure: items, ours: {measure: [rules, accuracy all]},
   rule: {above: 99}, statement: '`rules` gets all ten test items from what people saw.',
   note: It is given the family of grammars.}
- {id: rules-solves-random-episodes, kind: own, figure: items, ours: {measure: [rules, random episodes]},
   rule: {above: 95}, statement: '`rules` gets nearly all queries of random episodes.',
   note: 'They are drawn from its own prior, and about a third of their queries have no function.'}
- {id: meta-solves-experiment-1, kind: own, figure: learners, ours: {measure: [meta, accuracy all]},
   rule: {above: 90}, statement: '`meta` gets over 90% of the ten test items from what people saw.',
   note: 'This is about the one network that comes with the package, and not about its way of training.'}
- {id: meta-solves-random-episodes, kind: own, figure: learners, ours: {measure: [meta, random episodes]},
   rule: {above: 90}, statement: '`meta` gets over 90% of the queries of unseen random episodes.'}
- id: biased-beats-other-participants
  statement: "`biased` predicts held-out responses in Experiment 1 better than the other participants do."
  kind: own
  needs: {people: true}
  figure: ablation
  unit: nats
  measured: its lead in log-likelihood
  ours: {measure: [other-participants, behind biased 1]}
  rule: {above: 0}
  note: Knowing the grammar nearly suffices for this, so only the next claim speaks for the biases.
- id: biases-explain-errors
  statement: "`biased` predicts those responses over 30 nats better than itself with the biases off."
  kind: own
  needs: {people: true}
  figure: ablation
  unit: nats
  measured: its lead in log-likelihood
  ours: {measure: [biased-none, behind biased 1]}
  rule: {above: 30}
- id: biased-tracks-items
  statement: The items that are hard for `biased` are hard for people.
  kind: own
  needs: {people: true}
  figure: items
  unit: r
  measured: the correlation of their accuracies over the ten items
  ours: {measure: [biased, item correlation]}
  rule: {above: 0.5}
  note: The meta-learned transformer MLC (Lake and Baroni 2023) reports 0.788.
- {id: biased-exclusivity-strict, paper: 81.8, ours: {measure: [biased, exclusivity strict]},
   statement: '`biased` gives a new word the one unused colour about as often as these people did.',
   <<: &like-people {kind: own, needs: {people: true}, figure: biases, rule: {within: 10}}}
- {id: biased-concatenation, paper: 93.9, ours: {measure: [biased, concatenation]}, <<: *like-people,
   statement: '`biased` concatenates about as often as these people did.'}
- {id: biased-conflict, paper: 50.0, ours: {measure: [biased, conflict one-to-one]}, <<: *like-people,
   statement: '`biased` settles the conflict trials about as these people did.'}
- {id: biased-free-all-three, paper: 58.6, ours: {measure: [biased, free all three]}, <<: *like-people,
   statement: 'In the free-form task, `biased` follows all three biases about as often as these people did.'}
- {id: biased-free-concatenation, paper: 79.3, ours: {measure: [biased, free concatenation]}, <<: *like-people,
   statement: 'In the free-form task, `biased` concatenates about as often as these people did.'}
- {id: biased-free-exclusivity, paper: 95.7, ours: {measure: [biased, free exclusivity]}, <<: *like-people,
   statement: 'In the free-form task, `biased` keeps meanings apart about as often as these people did.'}
- {id: biased-counter-evidence, ours: {measure: [biased, logit counter-evidence]},
   statement: Counter-evidence weakens the exclusivity of `biased`.,
   <<: &weakens {kind: own, needs: {people: true}, figure: exclusivity, unit: log-odds,
                 rule: {above: 0}, note: The model has a fitted parameter for this.}}
- {id: biased-pool-size, ours: {measure: [biased, logit pool size]}, <<: *weakens,
   statement: A larger pool weakens the exclusivity of `biased`.}
