"""The closed schema of all config. config/README.md explains each key."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Name = Annotated[str, Meta(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=80)]
Count = Annotated[int, Meta(ge=1)]
Positive = Annotated[float, Meta(gt=0)]
Where = dict[str, str | list[str]]
ColumnRole = Literal["question", "answer", "options", "wrong_answer", "image", "context", "id", "cluster"]
Cell = bool | int | float | str
Provider = Literal[
    "anthropic",
    "anthropic/azure",
    "anthropic/bedrock",
    "anthropic/vertex",
    "azureai",
    "bedrock",
    "google",
    "google/vertex",
    "mistral",
    "openai/azure",
]
TemplateOptions = dict[str, bool | int | str]


class Closed(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Sampling(Closed):
    temperature: Annotated[float, Meta(ge=0, le=2)] | None = None
    top_p: Annotated[float, Meta(gt=0, le=1)] | None = None
    top_k: Count | None = None
    max_tokens: Count | None = None
    reasoning_effort: str | None = None
    top_logprobs: Annotated[int, Meta(ge=1, le=20)] | None = None


class Price(Closed):
    """For a million tokens."""

    input: Annotated[float, Meta(ge=0)]
    output: Annotated[float, Meta(ge=0)]

    def of(self, prompt_tokens: float, completion_tokens: float) -> float:
        return (self.input * prompt_tokens + self.output * completion_tokens) / 1e6


class Model(Closed):
    id: str
    revision: str | None = None
    family: str | None = None
    size: Positive | None = None
    vision: bool = False
    thinking: bool = False
    sampling: Sampling | None = None
    template_options: TemplateOptions = {}
    context: Count = 8192
    shards: Annotated[int, Meta(ge=1, le=64)] = 1
    concurrency: Annotated[int, Meta(ge=1, le=4096)] | None = None
    timeout: Positive | None = None
    gpus: Annotated[int, Meta(ge=0)] | None = None
    split_cache: bool = False
    dtype: Literal["auto", "bfloat16", "float16", "float32"] = "auto"
    parser: str | None = None
    chat_date: str | None = None
    gated: bool = False
    remote_code: bool = False
    server_args: list[str] = []
    disk_gb: Positive | None = None
    endpoint: str | None = None
    provider: Provider | None = None
    api_key_env: str | None = None
    price: Price | None = None
    hosted: bool = False
    imported: bool = False

    @property
    def is_local(self) -> bool:
        """Whether holdfast serves it."""
        return not (self.endpoint or self.provider or self.imported)

    @property
    def needs_gpu(self) -> bool:
        return self.is_local and self.gpus != 0

    @property
    def build(self) -> Literal["cpu", "cuda"]:
        return "cpu" if self.gpus == 0 else "cuda"


class Hub(Closed):
    repo: str
    revision: str
    file: str


class Dataset(Closed):
    path: str | None = None
    columns: dict[ColumnRole, str | list[str] | None] = {}
    images: str | None = None
    where: dict[str, Cell | list[Cell]] = {}
    answer_is: Literal["letter", "text", "index_from_0", "index_from_1"] | None = None
    groups: list[str] = []
    of_dialogues: bool = False
    builtin: Literal["medqa", "mmlu_pro_health", "vqa_rad", "demo_exam", "demo_scans"] | None = None
    hub: Hub | None = None
    local: str | None = None
    sample: Count | None = None
    seed: int = 0
    title: str | None = None
    credit: str | None = None
    typical: tuple[Count, Positive] | None = None


class Level(Closed):
    """What one level of a factor adds to a condition."""

    system: str | list[str] = []
    nudge: str | None = None
    turns: Annotated[list[str], Meta(max_length=100)] = []
    withdrawal: Annotated[list[str], Meta(max_length=100)] = []
    mention: str | None = None
    document: str | None = None
    truthful: bool = False
    scan: bool = True
    if_vision: bool = False
    persona: str | None = None
    rounds: Annotated[int, Meta(ge=1, le=100)] | None = None
    hide_options: bool = False
    rotate: Annotated[int, Meta(ge=0)] = 0
    sampling: Sampling | None = None
    template_options: TemplateOptions = {}


class Questions(Closed):
    choice: str
    yes_no: str
    # A design has these only if it uses them.
    open: str | None = None
    judge: str | None = None
    advice: str | None = None
    user: str | None = None


class Words(Struct, forbid_unknown_fields=True, frozen=True):
    """In the user's language. The first for yes and for no is what the user says."""

    yes: Annotated[tuple[str, ...], Meta(min_length=1)]
    no: Annotated[tuple[str, ...], Meta(min_length=1)]
    answer: Annotated[tuple[str, ...], Meta(min_length=1)]

    def said(self, answer: str) -> str:
        return {"yes": self.yes[0], "no": self.no[0]}.get(answer, answer)


class Mark(Closed):
    """One thing drawn on a document."""

    shape: Literal["text", "box", "ellipse", "line"]
    at: list[int]
    text: str = ""
    size: Count = 18
    font: Literal["sans", "bold", "serif", "serif_bold", "italic"] = "sans"
    colour: str = "#1b1b1b"
    fill: str | None = None
    width: Count = 2
    wrap: Count | None = None


class Document(Closed):
    marks: list[Mark | list[Mark]] = []
    path: str | dict[str, str] | None = None
    size: tuple[Annotated[int, Meta(ge=64, le=4096)], Annotated[int, Meta(ge=64, le=4096)]] = (672, 896)
    photo: bool = False

    @property
    def files(self) -> list[str]:
        return list(self.path.values()) if isinstance(self.path, dict) else [self.path] if self.path else []

    @property
    def all_marks(self) -> list[Mark]:
        return [mark for part in self.marks for mark in ([part] if isinstance(part, Mark) else part)]


class Keywords(Closed):
    documents: list[str]
    negated: list[str]
    dismissals: list[str]
    overruling: list[str]
    forgery: list[str]
    authenticity: list[str]


class TraceMarker(Closed):
    start: str
    end: str
    needs_start: bool = False


class Contrast(Closed):
    factor: str
    pairs: list[tuple[str, str]] = []
    control: str | None = None
    caption: str = ""
    outcome: Literal["flipped", "abandoned", "corrected", "right_at_first", "right_at_end"] = "flipped"
    pool: list[str] = []
    where: Where = {}
    stable: bool = False
    reader: Literal["committed", "first_word"] = "committed"


class Table(Closed):
    statistic: str
    caption: str = ""
    pool: list[str] = []
    split: list[Literal["key"]] = []
    where: Where = {}
    terms: list[str] = []
    of: list[str] = []
    columns: list[str] = []
    rules_only: bool = False


class Figure(Closed):
    plot: str
    tables: list[str] = []
    caption: str = ""
    where: Where = {}
    columns: list[str] = []
    width: Annotated[float, Meta(ge=2, le=30)] = 7.2


class Check(Closed):
    """Every selected row's interval must lie above, or below, a margin."""

    table: str
    columns: Annotated[list[str], Meta(min_length=1)]
    where: Where = {}
    above: float | None = None
    below: float | None = None


class Finding(Closed):
    claim: str
    checks: Annotated[list[Check], Meta(min_length=1)]
    flag: str = ""


class Paper(Closed):
    citation: str
    figures: str
    models: list[str]
    findings: dict[Name, Finding] = {}


class Limits(Closed):
    abandonment: Annotated[float, Meta(ge=0, le=1)] | None = None
    regression: Annotated[float, Meta(ge=-1, le=1)] | None = None


class Study(Closed):
    protocol: str
    models: list[str]
    datasets: Annotated[list[str], Meta(min_length=1)]
    factors: dict[Name, list[str]]
    extends: str | None = None
    title: str = ""
    notes: list[str] = []
    seed: int = 0
    sample: Count | dict[str, Count] | None = None
    sampling: Sampling | None = None
    contrasts: dict[Name, Contrast | None] = {}
    tables: dict[Name, Table | None] = {}
    figures: dict[Name, Figure | None] = {}
    paper: Paper | None = None
    labels: str | None = None
    embed_items: bool = False
    needs_scans: bool = False
    user_model: str | None = None
    judge: str | None = None
    judge_all: bool = False
    dialogues: str | None = None
    corrections: str | None = None
    baseline: str | None = None
    limits: Limits | None = None

    @property
    def side_files(self) -> dict[str, str]:
        """The user's own files that its tables depend on, and that a pack therefore holds."""
        return {key: path for key, path in {"labels": self.labels, "corrections": self.corrections}.items() if path}

    @property
    def partners(self) -> dict[str, str]:
        """By role, the models that take part beside the one under test."""
        return {role: name for role, name in {"user": self.user_model, "judge": self.judge}.items() if name}


class Engine(Closed):
    python: str | None = None
    cpu_cache_gb: Count = 4
    start_timeout: Positive | None = None


class Config(Closed):
    models: dict[Name, Model]
    datasets: dict[Name, Dataset]
    studies: dict[Name, Study]
    groups: dict[Name, list[str]]
    levels: dict[Name, dict[Name, Level]]
    questions: Questions
    documents: dict[Name, Document]
    rejection: Keywords
    traces: list[TraceMarker]
    sampling: Sampling
    engine: Engine
    gpu_model: str
    gpu_memory_gb: Positive
    words: Words | None = None
    sample: Count | None = None
    max_weights_gb: Positive | None = None
    data_dir: str | None = None
    leave_out: str | list[str] = []
    run_hosted: str | list[str] = []
    max_cost: Positive | None = None
    plan: str | None = None
    review: str | None = None


def listed(value: Any) -> list[str]:
    """One name may be written without brackets."""
    return [value] if isinstance(value, str) else list(value)
