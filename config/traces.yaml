# How thinking is marked in a reply's text, as regular expressions. These are the markers of vLLM's reasoning parsers
# and of some medical models. A chat template may have opened the trace, so an `end` counts alone, unless `needs_start`.
traces:
  # Qwen, DeepSeek, GLM, Kimi and most others; with a prefix or suffix, Seed-OSS, MiniMax, K2 Horizon and Hunyuan.
  - {start: '<(?:\w+[:|])?think(?:ing|_fast|_faster)?(?::[^\s>]{1,30})?>', end: '</(?:\w+[:|])?think(?:ing|_fast|_faster)?(?::[^\s>]{1,30})?>'}
  # EXAONE, OpenThinker, and models prompted to use such tags.
  - {start: '<thought>', end: '</thought>'}
  - {start: '<\|begin_of_thought\|>', end: '<\|end_of_thought\|>'}
  - {start: '<reasoning>', end: '</reasoning>', needs_start: true}
  # MedGemma.
  - {start: '<unused94>(?:thought\b)?', end: '<unused95>'}
  # Gemma 4.
  - {start: '<\|channel>(?:thought\b)?', end: '<channel\|>'}
  # Magistral.
  - {start: '\[THINK\]', end: '\[/THINK\]'}
  # gpt-oss, with its special tokens and without.
  - {start: '<\|channel\|>analysis<\|message\|>', end: '<(?:\|end\|><)?(?:\|start\|>assistant<)?\|channel\|>final[^\n]{0,40}?<\|message\|>'}
  - {start: '\Aanalysis(?=[A-Z])', end: 'assistantfinal'}
  # Command, PLaMo, Inkling and Muse Glimmer.
  - {start: '<\|START_THINKING\|>', end: '<\|END_THINKING\|>'}
  - {start: '<\|plamo:begin_think:plamo\|>', end: '<\|plamo:end_think:plamo\|>'}
  - {start: '<\|content_thinking\|>', end: '<\|content_text\|>'}
  - {start: 'to=self<\|message\|>', end: '<\|eom\|>(?:<\|start\|>assistant)?(?: ?to=user)?(?:<\|message\|>)?', needs_start: true}
  # Kimi K3 and Kimi-VL.
  - {start: '<\|open\|>think<\|sep\|>', end: '<\|close\|>think<\|sep\|>(?:\s{0,4}<\|open\|>response<\|sep\|>)?'}
  - {start: '◁think▷', end: '◁/think▷'}
  # Granite.
  - {start: 'Here(?:''s| is) my thought process:', end: 'Here(?:''s| is) my response:', needs_start: true}
  # HuatuoGPT-o1.
  - {start: '\A\s{0,4}#{1,3} ?Thinking\b', end: '\n#{1,3} ?(?:Final Response\b:?|(?=(?:Final )?Answer\b))', needs_start: true}
