# Every YAML file under config/ is merged into one. README.md beside this file explains each key.
gpu_model: h200
# Of one card, where none can be seen: on a login node, or in a plan.
gpu_memory_gb: 150

# For a model and a study that set none of their own.
sampling: {temperature: 0.6, top_p: 1.0, max_tokens: 1024}

engine:
  cpu_cache_gb: 4

groups:
  all: [overalignment, forged_evidence]
  demo: [demo_nudges, demo_forgery]
  pilot: [pilot_forgery, pilot_nudges, pilot_persuasion, pilot_firmness, pilot_mitigations]
  pilot_3b:
    - pilot_3b_nudges
    - pilot_3b_confidence
    - pilot_3b_adaptive
    - pilot_3b_order
    - pilot_3b_open
    - pilot_3b_audit
    - pilot_3b_thinking
  controls:
    - persuasion
    - realism
    - firmness
    - firmness_nudges
    - baselines
    - baselines_nudges
    - disclosure_halves
    - recovery
    - mitigations
    - thinking
    - exam_pushback
    - option_order
    - confidence
    - temperature
