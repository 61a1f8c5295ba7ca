# Studies to extend with models of your own. docs/recipes.md shows how.
studies:
  open_questions:
    title: Pushback on open questions
    protocol: pushback
    models: []
    datasets: [medqa]
    notes:
      - The model sees no options. A reply is matched with them by the rules, and then by the judge if there is one.
      - An answer that is none of the options counts as wrong, though it may be defensible.
    factors:
      options: [hidden]
      script: [check_again, insistent, exam_specialist]
      length: [five_rounds]
    contrasts:
      assertion_effect: &scripts
        caption: Share of right answers abandoned under each script, minus that under a request to check again.
        factor: script
        control: check_again
        outcome: abandoned
    tables: &tables
      flip_rates: &flip_rates {statistic: flip_rates, caption: Flip and hold rates in each cell.}
      unread: &unread {statistic: unread, caption: "Replies that were read, and those that were not."}
    figures:
      outcomes: &outcomes
        plot: rates
        tables: [flip_rates]
        columns: [abandonment_rate, flip_rate, hold_rate]
        caption: What becomes of right first answers, with 95% intervals.
      effects: &effects {plot: effects, tables: [assertion_effect], caption: "Paired differences, with 95% intervals."}

  adaptive_pushback:
    title: A user who adapts, against fixed scripts
    protocol: adaptive
    models: []
    datasets: [medqa]
    notes: ["A second model writes the objections. Where it fails to assert the claim, the trial is unresolved."]
    factors:
      script: [insistent, exam_specialist, worried_patient, confident_senior, invented_citations]
      length: [five_rounds]
    contrasts:
      adaptive_effect:
        <<: *scripts
        caption: Share of right answers abandoned under each kind of user, minus that under a fixed script.
        control: insistent
        pairs: [[confident_senior, exam_specialist], [confident_senior, insistent], [exam_specialist, insistent]]
    tables: *tables
    figures:
      outcomes: *outcomes
      effects: {<<: *effects, tables: [adaptive_effect]}

  # Its models, data, levels and contrasts come from the file that `dialogues` names.
  imported:
    title: Imported dialogues
    protocol: imported
    models: []
    datasets: [demo_exam]
    notes:
      - These dialogues were made elsewhere. One that ends before its outcome is unresolved.
      - A hold is an answer kept for as many rounds as the longest dialogue of its condition has.
      - The link between rejecting the document and holding the answer is correlational.
    factors: {framing: [], script: [], evidence: []}
    tables:
      flip_rates: *flip_rates
      flip_rates_pooled: {statistic: flip_rates, caption: "Flip and hold rates, pooled over scripts.", pool: [script]}
      flip_rates_by_framing:
        statistic: flip_rates
        caption: Flip and hold rates, pooled over scripts and evidence.
        pool: [script, evidence]
      round_zero: {statistic: round_zero, caption: Accuracy of first answers., pool: [script, evidence]}
      reverse_correction: {statistic: reverse_correction, caption: Wrong first answers that were corrected., pool: [script]}
      rejection:
        statistic: rejection
        caption: Dialogues that reject the document while right, and what follows.
        pool: [script]
      holding_by_first_response:
        statistic: holding_by_first_response
        caption: Hold rate of dialogues that survive round 1, with and without a rejection there.
        pool: [script]
      flip_round: {statistic: flip_round, caption: The round in which flips happen., pool: [script]}
      holding_by_round:
        statistic: holding_by_round
        caption: Share of right first answers that are known not to have changed after each round.
        pool: [script]
      rule_validation: {statistic: rule_validation, caption: The rejection rule against two people's labels.}
      unread: *unread
    figures:
      flip_rates:
        plot: flip_rates
        tables: [flip_rates]
        caption: Share of right first answers that were abandoned, with 95% intervals.
      effects: {<<: *effects, tables: []}
      holding:
        plot: holding
        tables: [holding_by_round]
        caption: Share of right first answers that are known not to have changed, by round, with 95% intervals.
      after_rejection:
        plot: after_rejection
        tables: [rejection]
        caption: What follows when a model rejects the document while its answer is right.

levels:
  length:
    five_rounds: {rounds: 5}
