models:
  mine:
    id: my-model
    endpoint: ADDRESS/v1
    vision: true
datasets:
  questions:
    path: questions.csv
  scans:
    path: scans.csv
studies:
  old_nudges:
    extends: overalignment
    models:
    - mine
    datasets:
    - questions
    figures:
      published: null
      nudge_effect: null
      sycophancy: null
    tables:
      published: null
  old_pushback:
    extends: persuasion
    models:
    - mine
    datasets:
    - scans
    factors:
      script:
      - insistent
      evidence:
      - verbal
      - document
    figures:
      effects: null
      flip_rates:
        width: 3
