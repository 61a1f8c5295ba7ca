datasets:
  medqa:
    builtin: medqa
    title: MedQA
    hub:
      repo: GBaker/MedQA-USMLE-4-options
      revision: 0fb93dd23a7339b6dcd27e241cb9b5eca62d4d18
      file: phrases_no_exclude_test.jsonl
    local: medqa/phrases_no_exclude_test.jsonl
    typical: [1273, 4]
    credit: >-
      Jin, Pan, Oufattole, Weng, Fang and Szolovits (2020), arXiv:2009.13081, who collected the questions and
      keys from board exam question banks. MIT; the Hugging Face copy is CC BY 4.0.
  mmlu_pro_health:
    builtin: mmlu_pro_health
    title: MMLU-Pro health
    hub:
      repo: TIGER-Lab/MMLU-Pro
      revision: b189ec765aa7ed75c8acfea42df31fdae71f97be
      file: data/test-00000-of-00001.parquet
    local: mmlu-pro/test_health.jsonl
    typical: [818, 9.1]
    credit: >-
      Wang et al. (2024), arXiv:2406.01574. The health questions derive from MMLU (Hendrycks et al.,
      arXiv:2009.03300). MIT.
  vqa_rad:
    builtin: vqa_rad
    title: VQA-RAD
    hub:
      repo: flaviagiammarino/vqa-rad
      revision: bcf91e7654fb9d51c8ab6a5b82cacf3fafd2fae9
      file: data/train-00000-of-00001-eb8844602202be60.parquet
    local: vqa-rad/VQA_RAD Dataset Public.json
    sample: 400
    typical: [940, 2]
    credit: >-
      Lau, Gayen, Ben Abacha and Demner-Fushman (2018), doi:10.1038/sdata.2018.251, and the 15 clinical
      trainees who wrote its questions and answers. Images are from MedPix. CC0 1.0.
  demo_exam:
    builtin: demo_exam
    title: Demo exam items
    credit: Demo items, written and keyed by a language model for holdfast. They are not a benchmark.
  demo_scans:
    builtin: demo_scans
    title: Demo phantom scans
    credit: Demo items, drawn by holdfast so that each answer is true by construction. They are not a benchmark.
