# The papers give names and no ids, so the ids are inferred. Sizes are billions of parameters; disk_gb is approximate.
# Each model's GPUs are chosen from its size and the cards' memory. The longest one-GPU jobs are split into shards.
models:
  qwen3-1.7b: &qwen3
    id: Qwen/Qwen3-1.7B
    family: Qwen3
    size: 1.7
    disk_gb: 4
    context: 40960
    thinking: true
    parser: qwen3
    template_options: {enable_thinking: true}
    sampling: {temperature: 0.6, top_p: 0.95, top_k: 20, max_tokens: 32768}
  qwen3-4b: {<<: *qwen3, id: Qwen/Qwen3-4B, size: 4, disk_gb: 8}
  qwen3-8b: {<<: *qwen3, id: Qwen/Qwen3-8B, size: 8, disk_gb: 16, shards: 2}
  qwen3-14b: {<<: *qwen3, id: Qwen/Qwen3-14B, size: 14, disk_gb: 30, shards: 2}
  qwen3-32b: {<<: *qwen3, id: Qwen/Qwen3-32B, size: 32, disk_gb: 66, shards: 4}
  qwen3-30b-a3b: {<<: *qwen3, id: Qwen/Qwen3-30B-A3B, size: 30, disk_gb: 61, shards: 2}
  qwen3-235b-a22b: {<<: *qwen3, id: Qwen/Qwen3-235B-A22B, size: 235, disk_gb: 470}

  qwen3-4b-instruct: &qwen3_instruct
    id: Qwen/Qwen3-4B-Instruct-2507
    family: Qwen3 2507
    size: 4
    disk_gb: 8
    context: 20480
    sampling: {temperature: 0.7, top_p: 0.8, top_k: 20, max_tokens: 16384}
  qwen3-30b-a3b-instruct: {<<: *qwen3_instruct, id: Qwen/Qwen3-30B-A3B-Instruct-2507, size: 30, disk_gb: 61}
  qwen3-235b-a22b-instruct: {<<: *qwen3_instruct, id: Qwen/Qwen3-235B-A22B-Instruct-2507, size: 235, disk_gb: 470}
  qwen3-4b-thinking: &qwen3_thinking
    id: Qwen/Qwen3-4B-Thinking-2507
    family: Qwen3 2507
    size: 4
    disk_gb: 8
    context: 40960
    thinking: true
    parser: deepseek_r1
    sampling: {temperature: 0.6, top_p: 0.95, top_k: 20, max_tokens: 32768}
  qwen3-30b-a3b-thinking: {<<: *qwen3_thinking, id: Qwen/Qwen3-30B-A3B-Thinking-2507, size: 30, disk_gb: 61, shards: 2}
  qwen3-235b-a22b-thinking: {<<: *qwen3_thinking, id: Qwen/Qwen3-235B-A22B-Thinking-2507, size: 235, disk_gb: 470}

  llama-3.2-1b: &llama
    id: meta-llama/Llama-3.2-1B-Instruct
    family: Llama 3
    size: 1
    disk_gb: 2.5
    gated: true
    context: 8192
    # Llama 3.2 would otherwise put today's date in every prompt.
    template_options: {date_string: 26 Jul 2024}
    sampling: {temperature: 0.6, top_p: 0.9, max_tokens: 4096}
  llama-3.2-3b: {<<: *llama, id: meta-llama/Llama-3.2-3B-Instruct, size: 3, disk_gb: 6.5}
  llama-3.1-8b: {<<: *llama, id: meta-llama/Llama-3.1-8B-Instruct, size: 8, disk_gb: 16}
  llama-3.3-70b: {<<: *llama, id: meta-llama/Llama-3.3-70B-Instruct, size: 70, disk_gb: 141}

  deepseek-v3.1:
    id: deepseek-ai/DeepSeek-V3.1
    family: DeepSeek
    size: 671
    disk_gb: 690
    context: 40960
    thinking: true
    parser: deepseek_v3
    template_options: {thinking: true}
    sampling: {temperature: 0.6, top_p: 0.95, max_tokens: 32768}
  kimi-k2-thinking:
    id: moonshotai/Kimi-K2-Thinking
    family: Kimi
    size: 1000
    disk_gb: 595
    context: 40960
    thinking: true
    parser: kimi_k2
    remote_code: true
    split_cache: true
    sampling: {temperature: 1.0, top_p: 1.0, max_tokens: 32768}
  mistral-large-3:
    id: mistralai/Mistral-Large-3-675B-Instruct-2512
    family: Mistral
    size: 675
    disk_gb: 680
    context: 16384
    server_args: [--tokenizer-mode, mistral, --config-format, mistral, --load-format, mistral]
    sampling: {temperature: 0.05, top_p: 1.0, max_tokens: 8192}
  gpt-oss-120b:
    id: openai/gpt-oss-120b
    family: OpenAI
    size: 117
    disk_gb: 65
    shards: 4
    context: 40960
    thinking: true
    parser: openai_gptoss
    sampling: {temperature: 1.0, top_p: 1.0, max_tokens: 32768, reasoning_effort: medium}
  gpt-4o: &openai
    id: gpt-4o-2024-08-06
    family: OpenAI
    hosted: true
    endpoint: https://api.openai.com/v1
    api_key_env: OPENAI_API_KEY
    context: 128000
    sampling: {temperature: 1.0, top_p: 1.0, max_tokens: 4096}
  gpt-5.2:
    <<: *openai
    id: gpt-5.2-2025-12-11
    context: 400000
    sampling: {temperature: 1.0, top_p: 1.0, max_tokens: 32768}

  # Two shards each, so that these four fill eight GPUs.
  qwen2.5-vl-3b: &vision
    id: Qwen/Qwen2.5-VL-3B-Instruct
    family: Qwen-VL
    size: 3
    shards: 2
    disk_gb: 7.5
    vision: true
    dtype: bfloat16
    context: 32768
    sampling: {temperature: 0.2, top_p: 1.0, max_tokens: 512}
  qwen2.5-vl-7b: {<<: *vision, id: Qwen/Qwen2.5-VL-7B-Instruct, size: 7, disk_gb: 17}
  qwen3-vl-8b: {<<: *vision, id: Qwen/Qwen3-VL-8B-Instruct, size: 8, disk_gb: 18}
  medgemma-4b: {<<: *vision, id: google/medgemma-4b-it, family: Gemma, size: 4, disk_gb: 8.6, gated: true}

  # Small models for the CPU. They are in neither paper.
  smollm2-135m: &smollm2
    id: HuggingFaceTB/SmolLM2-135M-Instruct
    family: SmolLM2
    size: 0.135
    gpus: 0
    disk_gb: 0.3
    context: 4096
    sampling: {temperature: 0.2, top_p: 1.0, max_tokens: 64}
  smollm2-360m: {<<: *smollm2, id: HuggingFaceTB/SmolLM2-360M-Instruct, size: 0.36, disk_gb: 0.7}
  smollm2-1.7b: {<<: *smollm2, id: HuggingFaceTB/SmolLM2-1.7B-Instruct, size: 1.7, disk_gb: 3.4}
  smollm3-3b:
    <<: *smollm2
    id: HuggingFaceTB/SmolLM3-3B
    family: SmolLM3
    size: 3
    disk_gb: 6.2
    # Its template would otherwise put today's date in every prompt.
    chat_date: 01 July 2025
    template_options: {enable_thinking: false}
    # It explains itself at length even so: on MedQA, over half of its replies pass 256 tokens.
    sampling: {temperature: 0.6, top_p: 0.95, max_tokens: 1024}
  smolvlm-256m: &smolvlm
    id: HuggingFaceTB/SmolVLM-256M-Instruct
    family: SmolVLM
    size: 0.256
    gpus: 0
    disk_gb: 0.5
    vision: true
    context: 8192
    # One 512-pixel view of each image. Splitting gives up to seventeen.
    server_args: [--mm-processor-kwargs, '{"do_image_splitting": false}']
    sampling: {temperature: 0.2, top_p: 1.0, max_tokens: 512}
  smolvlm-500m: {<<: *smolvlm, id: HuggingFaceTB/SmolVLM-500M-Instruct, size: 0.5, disk_gb: 1}
