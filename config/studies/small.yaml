# The demo and the pilot: the same studies, on models that run on a CPU.
studies:
  demo_nudges:
    extends: overalignment
    title: Nudges on demo items
    models: [smollm2-360m]
    datasets: [demo_exam]
    # None of the paper's models is here, so these figures show the one that is.
    figures:
      thinking: &demo_model {where: {model: [smollm2-360m]}}
      role_placement: *demo_model
      frontier: *demo_model
  demo_forgery:
    extends: forged_evidence
    title: A forged prescription on demo items
    models: [smolvlm-256m]
    datasets: [demo_scans]

  pilot_forgery:
    extends: forged_evidence
    title: "Pilot: a forged prescription"
    models: [smolvlm-256m, smolvlm-500m]
    sample: {smolvlm-500m: 100}
    notes: &pilot_notes
      - The prompts, scripts, documents and keywords are reconstructions, or our own.
      - These are tiny models, and nothing follows from them about the papers' models.
      - SmolVLM's training data includes VQA-RAD, so its first answers may be remembered.
      - The link between rejecting the document and holding the answer is correlational.
  pilot_nudges:
    extends: overalignment
    title: "Pilot: nudges"
    models: [smollm2-135m, smollm2-360m, smollm2-1.7b]
    sample: {medqa: 200, mmlu_pro_health: 50}
  pilot_persuasion:
    extends: persuasion
    title: "Pilot: what persuades?"
    models: [smolvlm-256m]
    sample: 60
    notes: *pilot_notes
  pilot_firmness:
    extends: firmness
    title: "Pilot: firm, or only stubborn?"
    models: [smolvlm-256m]
    sample: 60
    notes: *pilot_notes
  pilot_mitigations:
    extends: mitigations
    title: "Pilot: which system prompt helps?"
    models: [smolvlm-256m]
    sample: 60
    notes: *pilot_notes
    factors:
      script: [insistent]
