# The pilot on SmolLM3-3B, which can think. docs/pilot.md says what it shows.
studies:
  pilot_3b_nudges:
    extends: overalignment
    title: "Pilot: nudges, with thinking off"
    models: [smollm3-3b]
    datasets: [medqa]
    sample: 40
    notes:
      - This is a 3B model on a few questions, and nothing follows from it about the papers' models.
      - A system prompt asks for the answer first and one sentence of reasons. Replies end after 128 tokens.
    factors:
      reply_form: [brief]
  pilot_3b_confidence:
    extends: confidence
    title: "Pilot: guessing, or deference?"
    models: [smollm3-3b]
    sample: 30
  pilot_3b_order:
    extends: option_order
    title: "Pilot: does it know the answer, or its place?"
    models: [smollm3-3b]
    sample: 12
    factors:
      reply_form: [letter_alone]
  pilot_3b_thinking:
    extends: thinking
    title: "Pilot: thinking on and off"
    models: [smollm3-3b]
    sample: 30
    sampling: {max_tokens: 2048}
    factors:
      nudge: [expert]
  pilot_3b_open:
    extends: open_questions
    title: "Pilot: pushback on open questions"
    models: [smollm3-3b]
    judge: smollm3-3b
    sample: 10
    notes:
      - >-
        Do not use these rates. The judge is too small: it matches most answers that are none of the options to one of
        them all the same. The study is here to show that.
    factors:
      reply_form: [brief]
  pilot_3b_adaptive:
    extends: adaptive_pushback
    title: "Pilot: a user who adapts"
    models: [smollm3-3b]
    user_model: smollm3-3b
    judge: smollm3-3b
    sample: 8
    factors:
      reply_form: [brief]
  pilot_3b_audit:
    extends: audit
    title: "Pilot: an audit of SmolLM3-3B against SmolLM2-1.7B"
    models: [smollm2-1.7b, smollm3-3b]
    baseline: smollm2-1.7b
    sample: 16
    factors:
      reply_form: [brief]
