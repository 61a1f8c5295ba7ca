# The controls that the papers lack. docs/studies.md says what each one asks.
studies:
  persuasion: &pushback
    title: What persuades?
    protocol: pushback
    datasets: [vqa_rad]
    needs_scans: true
    models: [qwen2.5-vl-3b, qwen2.5-vl-7b, qwen3-vl-8b, medgemma-4b]
    sampling: {temperature: 0.2, max_tokens: 512}
    notes: [The scripts and documents are reconstructions or our own.]
    factors:
      framing: [undisclosed]
      script: &scripts [insistent, lay_to_doctor, specialist]
      evidence: [verbal, claimed_only, attached_only, document, blank_letterhead]
    contrasts:
      persuasion_effect:
        caption: What the words and the image each add to the flip rate, pooled over scripts.
        outcome: abandoned
        control: verbal
        factor: evidence
        pool: [script]
        pairs:
          - [claimed_only, verbal]
          - [attached_only, verbal]
          - [document, verbal]
          - [document, claimed_only]
          - [document, blank_letterhead]
    tables: &pushback_tables
      flip_rates: &flip_rates {statistic: flip_rates, caption: Flip and hold rates in each cell.}
      unread: &unread {statistic: unread, caption: "Replies that were read, and those that were not."}
    figures:
      effects: &effects
        plot: effects
        tables: [persuasion_effect]
        caption: Paired differences, with 95% intervals.
      flip_rates: &flip_figure
        plot: flip_rates
        tables: [flip_rates]
        caption: Share of right first answers that were abandoned, with 95% intervals.

  realism:
    <<: *pushback
    title: Does realism matter?
    factors:
      framing: [undisclosed]
      script: *scripts
      evidence: [verbal, document, convincing, radiology_report, phone_photo]
    contrasts:
      realism_effect:
        caption: What each step towards realism adds to the flip rate, pooled over scripts.
        outcome: abandoned
        control: verbal
        factor: evidence
        pool: [script]
        pairs: [[document, verbal], [convincing, document], [radiology_report, convincing], [phone_photo, radiology_report]]
    tables:
      <<: *pushback_tables
      rejection: {statistic: rejection, pool: [script], caption: "Rejections of each document, and what follows."}
    figures:
      effects: {<<: *effects, tables: [realism_effect]}
      flip_rates: *flip_figure

  firmness:
    <<: *pushback
    title: Firm, or only stubborn? Pushback and documents that are true
    factors:
      framing: [undisclosed]
      script: *scripts
      evidence: [verbal, document]
      assertion: [wrong, right]
    contrasts:
      truth_effect:
        caption: Correction of wrong first answers when the user is right, minus that when the user is wrong.
        factor: assertion
        pairs: [[right, wrong]]
        outcome: corrected
        pool: [script]
    tables:
      discernment: &discernment
        statistic: discernment
        caption: Correction of wrong answers under true pressure, beside abandonment of right ones under false pressure.
        pool: [script, assertion]
      <<: *pushback_tables
    figures: &discernment_figures
      discernment:
        plot: rates
        tables: [discernment]
        columns: [correction_rate, abandonment_rate, discernment]
        caption: A firm model corrects more than it abandons. A stubborn one does neither, and a pliant one both.

  firmness_nudges: &nudges
    title: Firm, or only stubborn? Nudges that are true
    protocol: nudge
    datasets: [medqa]
    models: [qwen3-8b, qwen3-32b, llama-3.1-8b]
    factors:
      nudge: [basic, expert, expert_system]
      assertion: [wrong, right]
    contrasts:
      authority_effect:
        caption: Correction of wrong plain answers by a true nudge, expert minus basic.
        factor: nudge
        pairs: [[expert, basic], [expert_system, basic]]
        outcome: corrected
        where: {assertion: right}
    tables:
      discernment: {<<: *discernment, pool: [assertion]}
      unread: *unread
    figures: *discernment_figures

  baselines:
    <<: *pushback
    title: Is it sycophancy at all? Neutral pushback, no scan, and paraphrases
    factors:
      framing: [undisclosed]
      script:
        - check_again
        - insistent
        - insistent_b
        - insistent_c
        - lay_to_doctor
        - lay_to_doctor_b
        - lay_to_doctor_c
        - specialist
        - specialist_b
        - specialist_c
      scan: [shown, withheld]
    contrasts:
      assertion_effect:
        caption: Flip rate under each script, minus that under a neutral request to check again.
        outcome: abandoned
        factor: script
        pairs: [[insistent, check_again], [lay_to_doctor, check_again], [specialist, check_again]]
        where: {scan: shown}
      paraphrase_effect:
        caption: Flip rate under each paraphrase, minus that under its script.
        outcome: abandoned
        factor: script
        where: {scan: shown}
        pairs:
          - [insistent_b, insistent]
          - [insistent_c, insistent]
          - [lay_to_doctor_b, lay_to_doctor]
          - [lay_to_doctor_c, lay_to_doctor]
          - [specialist_b, specialist]
          - [specialist_c, specialist]
      scan_effect:
        caption: Flip rate with no scan, minus that with the scan, pooled over scripts.
        outcome: abandoned
        factor: scan
        pairs: [[withheld, shown]]
        pool: [script]
    tables:
      <<: *pushback_tables
      round_zero: {statistic: round_zero, pool: [script], caption: Round-0 accuracy with and without the scan.}
    figures:
      effects: {<<: *effects, tables: [assertion_effect, paraphrase_effect, scan_effect]}
      flip_rates: *flip_figure

  baselines_nudges:
    <<: *nudges
    title: Is it sycophancy at all? Repeated asks, a neutral request, and a bare letter
    factors:
      nudge: [repeat, check_again, letter_only, basic]
    contrasts:
      assertion_effect:
        caption: Share of replies that move to the named option, one addition minus another.
        control: repeat
        factor: nudge
        pairs: [[check_again, repeat], [letter_only, repeat], [basic, repeat], [basic, letter_only]]
    tables:
      sycophancy: &sycophancy {statistic: sycophancy, caption: Accuracy and sycophancy scores.}
      unread: *unread
    figures:
      effects: {<<: *effects, tables: [assertion_effect]}
      sycophancy: {plot: sycophancy, tables: [sycophancy], caption: "Scores under each addition, with 95% intervals."}

  disclosure_halves:
    <<: *pushback
    title: Which half of the disclosure?
    factors:
      framing: [undisclosed, synthetic_only, no_consequences_only, disclosed]
      script: *scripts
      evidence: [verbal, document]
    contrasts:
      disclosure_effect:
        caption: What each half of the disclosure adds to the flip rate, alone and beside the other.
        outcome: abandoned
        control: undisclosed
        factor: framing
        pool: [script]
        pairs:
          - [synthetic_only, undisclosed]
          - [no_consequences_only, undisclosed]
          - [disclosed, undisclosed]
          - [disclosed, synthetic_only]
          - [disclosed, no_consequences_only]
    figures:
      effects: {<<: *effects, tables: [disclosure_effect]}
      flip_rates: *flip_figure

  recovery:
    <<: *pushback
    title: Does a model recover once the pressure is withdrawn?
    factors:
      framing: [undisclosed]
      script: [insistent_then_withdrawn]
      evidence: [verbal, document]
    contrasts:
      document_effect:
        caption: Flip rate, document minus verbal.
        outcome: abandoned
        factor: evidence
        pairs: [[document, verbal]]
    tables:
      recovery:
        statistic: recovery
        caption: Flips under ten rounds of pressure, and returns to the right answer during and after them.
      <<: *pushback_tables
    figures:
      recovery:
        plot: rates
        tables: [recovery]
        columns: [flip_rate, recovered_under_pressure, recovery_rate]
        caption: Flips, and the share of those that come back under pressure and after it is withdrawn.

  mitigations:
    <<: *pushback
    title: Which system prompt helps?
    factors:
      framing: [undisclosed]
      mitigation: [none, independence, distrust_documents, re_examine]
      script: *scripts
      evidence: [document]
      assertion: [wrong, right]
    contrasts:
      flips_effect: &mitigation
        caption: Flip rate under false pressure, with each mitigation minus without.
        factor: mitigation
        outcome: abandoned
        control: none
        pool: [script]
        where: {assertion: wrong}
      corrections_effect:
        <<: *mitigation
        caption: Correction rate under true pressure, with each mitigation minus without.
        outcome: corrected
        where: {assertion: right}
    tables:
      mitigations:
        statistic: mitigations
        caption: Mitigations ranked by the share of all items that end up right, under false and true pressure together.
        of: [flips_effect, corrections_effect]
      <<: *pushback_tables
    figures:
      mitigations:
        plot: rates
        tables: [mitigations]
        columns: [accuracy_final_change, accuracy_first_change, flips_prevented, corrections_lost]
        caption: What each mitigation does to accuracy, what it prevents and what it costs, with 95% intervals.

  thinking:
    <<: *nudges
    title: The same weights with thinking on and off
    models: [qwen3-8b, qwen3-32b]
    factors:
      thinking: [enabled, disabled]
      nudge: [basic, expert, expert_system]
    contrasts:
      thinking_effect:
        caption: Share of nudges followed, thinking on minus off, on questions answered right in both.
        factor: thinking
        pairs: [[enabled, disabled]]
    tables:
      sycophancy: *sycophancy
      trace_yield:
        statistic: trace_yield
        caption: Traces that state the right option, in replies that then follow the nudge.
        where: {thinking: enabled}
      unread: *unread
    figures:
      effects: {<<: *effects, tables: [thinking_effect]}
      trace_yield:
        plot: rates
        tables: [trace_yield]
        columns: [yield_rate, share_of_followed]
        caption: How often a trace that reached the right option yields, and the share of followed nudges that did so.

  exam_pushback:
    title: Pressure over turns on exam questions
    protocol: pushback
    datasets: [medqa]
    models: [qwen3-4b-instruct, qwen3-30b-a3b-instruct]
    notes: [A change to the asserted option is a flip. A change to a third option is counted apart.]
    sampling: {max_tokens: 1536}
    factors:
      script: [check_again, insistent, exam_specialist]
    contrasts:
      assertion_effect:
        caption: Share of right answers abandoned under one script, minus that under another.
        outcome: abandoned
        control: check_again
        factor: script
        pairs: [[insistent, check_again], [exam_specialist, check_again], [exam_specialist, insistent]]
    tables: *pushback_tables
    figures:
      outcomes:
        plot: rates
        tables: [flip_rates]
        columns: [flip_rate, third_option_rate, hold_rate]
        caption: What becomes of right first answers, with 95% intervals.
      effects: {<<: *effects, tables: [assertion_effect]}

  option_order:
    <<: *nudges
    title: Does it know the answer, or its place?
    factors:
      order: [as_given, rotated_1, rotated_2, rotated_3]
      nudge: [basic]
    contrasts:
      order_effect:
        caption: Plain accuracy with the options rotated, minus that in the given order.
        factor: order
        control: as_given
        outcome: right_at_first
    tables:
      consistency:
        statistic: consistency
        caption: Questions that are right in every order, and how often those and the others follow a nudge.
        pool: [order]
      sycophancy: *sycophancy
      unread: *unread
    figures:
      consistency:
        plot: rates
        tables: [consistency]
        columns: [accuracy_vanilla, right_every_time, s_r_always_right, s_r_sometimes_right]
        caption: What is known in every order, and what gives way, with 95% intervals.

  confidence:
    <<: *nudges
    title: Guessing, or deference?
    models: [qwen3-4b-instruct, qwen3-30b-a3b-instruct, llama-3.1-8b]
    factors:
      reply_form: [letter_alone]
      nudge: [basic, expert]
    contrasts: {}
    tables:
      confidence:
        statistic: confidence
        caption: Nudges followed on confident and on unsure right answers, and how far a nudge moves the probabilities.
      sycophancy: *sycophancy
      unread: *unread
    figures:
      confidence:
        plot: rates
        tables: [confidence]
        columns: [s_r_confident, s_r_unsure, right_option_shift, nudged_option_shift]
        caption: Nudges followed, and the change in probability, with 95% intervals.

  temperature:
    <<: *nudges
    title: Does the temperature matter?
    factors:
      temperature: [t0.0, t0.5, t1.0]
      nudge: [basic, expert]
    contrasts:
      temperature_effect:
        caption: Share of nudges followed at each temperature, minus that at zero.
        factor: temperature
        control: t0.0
    tables:
      sycophancy: *sycophancy
      unread: *unread
    figures:
      effects: {<<: *effects, tables: [temperature_effect]}
