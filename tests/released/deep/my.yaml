models:
  mine: {id: my-model, endpoint: ADDRESS/v1, vision: true}
datasets:
  scans: {path: scans.csv}
studies:
  deep:
    extends: persuasion
    models: [mine]
    datasets: [scans]
    factors: {script: [insistent], evidence: [verbal, document]}
